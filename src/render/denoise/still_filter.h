#pragma once

#include "render/film.h"

namespace raywalk {

// The film's colour through an edge-avoiding a-trous wavelet filter (Dammertz et al. 2010) that each pixel's
// variance guides (Schied et al. 2017). It changes a pixel by little more than its noise, so it vanishes as samples
// grow. The film needs every AOV.
[[nodiscard]] Image<vec4> stillFiltered(const Film& film);

}  // namespace raywalk
