#pragma once

#include "formats/native/codec.h"

namespace raywalk::native {

// A type of object that is a shape by its own keys alone.
struct ShapeType {
    std::string_view name;
    Json::Value properties;
    std::function<Shape(const JsonNode&, Reading&)> read;
    // Changes the keys that are given; false if the shape is not of this type.
    std::function<bool(const JsonNode&, Shape&, Reading&)> change;
    // Adds its keys to the object; false if the shape is not of this type.
    std::function<bool(const Shape&, Json::Value& object, Writing&)> write;
};

[[nodiscard]] const std::vector<ShapeType>& shapeTypes();

}  // namespace raywalk::native
