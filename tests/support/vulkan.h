#pragma once

#include "gpu/vulkan/device.h"
#include "support/catch.h"

namespace raywalk::test {

// Fails the test if the validation layer says anything while this object lives.
class NoValidationMessages {
public:
    NoValidationMessages() = default;
    NoValidationMessages(const NoValidationMessages&) = delete;
    NoValidationMessages& operator=(const NoValidationMessages&) = delete;
    ~NoValidationMessages() { CHECK(validationMessageCount() == before_); }

private:
    std::size_t before_ = validationMessageCount();
};

// A device under validation. Its own destruction is checked too, so a leaked object fails the test.
class ValidatedDevice : private NoValidationMessages, public Device {
public:
    ValidatedDevice() : Device({.validate = true}) {}
};

}  // namespace raywalk::test
