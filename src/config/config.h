// vitrine.ini as typed settings. Each holds its default where `line` is 0; keys.c has the defaults
// and ranges, and docs/config.md the meanings.
#pragma once

#include "config/color.h"
#include "config/hours.h"
#include "config/numbers.h"
#include "config/settings.h"

enum {
    CONFIG_FILE_LIMIT = 64 << 20, // bytes
    CONFIG_SCENE_LIMIT = 1000,
    CONFIG_DISPLAY_LIMIT = 64,
    CONFIG_ENTRY_LIMIT = 10000,  // of one playlist
    CONFIG_COPY_LIMIT = 1000000, // of one object
};

enum config_antialias {
    CONFIG_ANTIALIAS_AUTO,
    CONFIG_ANTIALIAS_ON,
    CONFIG_ANTIALIAS_OFF,
};

struct setting_mode {
    unsigned line;
    uint32_t width, height; // 0 for auto
    float refresh;          // 0 for any
};

struct config_display {
    struct section section;
    struct setting_mode mode;
    struct setting_whole rotate; // quarter turns
    struct setting_whole antialias;
    struct setting_number max_fps;
    struct setting_text scenes;
    struct setting_hours hours;
    struct setting_text timezone;
    ARRAY(uint32_t) playlist; // the scenes that `scenes` names, or all
};

enum config_projection {
    CONFIG_PERSPECTIVE,
    CONFIG_ORTHOGRAPHIC,
    CONFIG_NO_PROJECTION,
};

struct config_camera {
    struct section section;
    struct setting_whole projection, touch;
    struct setting_vector eye, target, up;
    struct setting_number fov, near, far;
};

enum config_shape {
    CONFIG_CUBE,
    CONFIG_SPHERE,
    CONFIG_CYLINDER,
    CONFIG_CONE,
    CONFIG_TORUS,
    CONFIG_PLANE,
};

// In the order of GL's numbers.
enum config_primitive {
    CONFIG_POINTS,
    CONFIG_LINES,
    CONFIG_LINE_LOOP,
    CONFIG_LINE_STRIP,
    CONFIG_TRIANGLES,
    CONFIG_TRIANGLE_STRIP,
    CONFIG_TRIANGLE_FAN,
};

enum config_draw {
    CONFIG_DRAW_INDEXED,
    CONFIG_DRAW_ARRAYS,
};

enum config_up_axis {
    CONFIG_Y_UP,
    CONFIG_Z_UP,
};

enum config_part {
    CONFIG_POSITION,
    CONFIG_COLOR,
    CONFIG_NORMAL,
    CONFIG_UV,
    CONFIG_PARTS,
};

// Counted in numbers. A part that is absent has width 0.
struct setting_layout {
    unsigned line;
    uint32_t stride, offsets[CONFIG_PARTS], widths[CONFIG_PARTS];
};

struct setting_vertex_colors {
    unsigned line;
    bool position; // the colours are the positions, and there are no numbers
    bool plain;    // written as numbers, 3 or 4 a vertex; otherwise as colours, so 4
    struct setting_numbers numbers;
};

struct config_object {
    struct section section;
    struct setting_whole shape;
    struct setting_numbers vertices;
    struct setting_text model;
    struct setting_layout layout;
    struct setting_numbers indices;
    struct setting_whole primitive, first, count, draw, up_axis;

    struct setting_color color;
    struct setting_colors face_colors;
    struct setting_vertex_colors vertex_colors;
    struct setting_text texture, vertex_shader, fragment_shader;
    struct setting_whole lighting, wireframe;
    struct setting_number point_size, line_width;

    struct setting_vector scale, rotation, spin_axis, position, grid, spacing;
    struct setting_number spin;
    struct setting_text animation;
};

// Row by row, so that anchor % 3 is the column and anchor / 3 the row.
enum config_anchor {
    CONFIG_TOP_LEFT,
    CONFIG_TOP,
    CONFIG_TOP_RIGHT,
    CONFIG_LEFT,
    CONFIG_CENTER,
    CONFIG_RIGHT,
    CONFIG_BOTTOM_LEFT,
    CONFIG_BOTTOM,
    CONFIG_BOTTOM_RIGHT,
};

struct config_text {
    struct section section;
    struct setting_text text, font;
    struct setting_color color, background;
    struct setting_whole anchor, align;        // `align` counts like an anchor's column
    struct setting_number size, width, margin; // percentages
};

enum config_layer {
    CONFIG_FRONT,
    CONFIG_BACK,
};

enum config_fit {
    CONFIG_CONTAIN,
    CONFIG_COVER,
};

struct config_image {
    struct section section;
    struct setting_text file;
    struct setting_whole anchor, layer, fit;
    struct setting_number width, margin; // percentages
};

struct config_scene {
    struct section section;
    struct setting_colors background; // one, or top and bottom
    struct setting_number duration, fade;
    struct config_camera *camera; // never NULL
    ARRAY(struct config_object *) objects;
    ARRAY(struct config_text *) texts;
    ARRAY(struct config_image *) images;
};

// All zeros is empty.
struct config {
    struct settings settings;
    ARRAY(struct config_display *) displays; // [display] first; the rest have inherited from it
    ARRAY(struct config_scene *) scenes;
};

// Reads a config and checks all that can be known without the files that it names. The result is
// whether it added no error to `report`; either way the config needs config_finish.
bool config_read(struct config *config, const char *text, size_t size, struct report *report);
void config_finish(struct config *config);

// These build a config with no file. Each section starts with its defaults, and lines of 0.
// Strings must outlast the config (see settings_keep). config_complete adds [display], cameras
// and playlists; config_read has already done so.
struct config_scene *config_add_scene(struct config *config, const char *name);
struct config_object *config_add_object(struct config *config, struct config_scene *scene);
struct config_text *config_add_text(struct config *config, struct config_scene *scene);
void config_complete(struct config *config, struct report *report);
