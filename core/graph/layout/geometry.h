#pragma once

namespace fixscope {

/// In pixels at a zoom of 1, with y growing downwards.
struct Point {
    double x = 0;
    double y = 0;
};

struct Size {
    double width = 0;
    double height = 0;
};

struct Rectangle {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
};

} // namespace fixscope
