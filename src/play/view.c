#include "play/view.h"

#include "play/framing.h"

static const float default_elevation = 15;
static const float steepest_orbit = 85;

static const struct show_layout *
layout_choose(const struct show *show, const struct show_scene *scene, struct show_size picture)
{
    const struct show_layout *best = NULL;
    float best_misfit = INFINITY;
    for (uint32_t i = 0; i < scene->layouts.count; i++) {
        const struct show_layout *layout = &show->layouts[scene->layouts.first + i];
        float x = logf((float)layout->width / (float)picture.width);
        float y = logf((float)layout->height / (float)picture.height);
        float misfit = 10 * fabsf(x - y) + fabsf(x); // a wrong shape is worse than a wrong size
        if (misfit < best_misfit) {
            best = layout;
            best_misfit = misfit;
        }
    }
    return best;
}

// Maps clip space onto a box of the picture.
static void box_fit(const struct view *view, const struct show_box *box, mat4 matrix)
{
    glm_mat4_identity(matrix);
    if (!box)
        return;
    float width = (float)view->layout->width;
    float height = (float)view->layout->height;
    matrix[0][0] = (float)box->width / width;
    matrix[1][1] = (float)box->height / height;
    matrix[3][0] = (float)(2 * box->x + box->width) / width - 1;
    matrix[3][1] = 1 - (float)(2 * box->y + box->height) / height;
}

void view_place_box(const struct view *view, const struct show_box *box, mat4 matrix)
{
    mat4 square = {{2, 0, 0, 0}, {0, -2, 0, 0}, {0, 0, 1, 0}, {-1, 1, 0, 1}};
    box_fit(view, box, matrix);
    glm_mat4_mul(matrix, square, matrix);
    glm_mat4_mul((vec4 *)view->turn, matrix, matrix);
}

// Fills in right and up from back. Looking straight along `up`, -z or else +y is at the top.
static void axes_complete(mat3 axes, vec3 up)
{
    glm_vec3_cross(up, axes[2], axes[0]);
    if (glm_vec3_norm(axes[0]) < 1e-6F) {
        bool vertical = fabsf(axes[2][1]) > 0.7F;
        glm_vec3_cross(vertical ? (vec3){0, 0, -axes[2][1]} : GLM_YUP, axes[2], axes[0]);
    }
    glm_vec3_normalize(axes[0]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
}

static void axes_orbit(mat3 axes, vec3 up, struct orbit orbit)
{
    float elevation = glm_deg(asinf(glm_clamp(glm_vec3_dot(axes[2], up), -1, 1)));
    float steepest = fmaxf(steepest_orbit, fabsf(elevation));
    float pitch = glm_clamp(orbit.pitch, -steepest - elevation, steepest - elevation);
    for (int axis = 1; axis < 3; axis++)
        glm_vec3_rotate(axes[axis], glm_rad(-pitch), axes[0]);
    for (int axis = 0; axis < 3; axis++)
        glm_vec3_rotate(axes[axis], glm_rad(orbit.yaw), up);
}

static void projection_make(const struct show_camera *camera, float distance, float reach,
                            float aspect, mat4 projection)
{
    // Twice the reach leaves room for what a vertex shader displaces.
    bool perspective = camera->projection == SHOW_PROJECTION_PERSPECTIVE;
    float far = camera->flags & SHOW_CAMERA_FAR ? camera->far : distance + 2 * reach;
    float near = fmaxf(distance - 2 * reach, perspective ? far / 10000 : 0);
    if (camera->flags & SHOW_CAMERA_NEAR)
        near = camera->near;
    else
        near = fminf(near, far / 2);
    if (far <= near)
        far = near + 2 * reach;

    float half = distance * tanf(glm_rad(camera->fov) / 2);
    if (perspective)
        glm_perspective(glm_rad(camera->fov), aspect, near, far, projection);
    else
        glm_ortho(-half * aspect, half * aspect, -half, half, near, far, projection);
}

static void view_aim(struct view *view, const struct show *show, const struct show_scene *scene,
                     struct orbit orbit)
{
    struct show_camera camera = scene->camera;
    bool placed = camera.flags & SHOW_CAMERA_EYE;
    mat4 fit;
    box_fit(view, view->layout && !placed ? &view->layout->clear : NULL, fit);
    float aspect = fit[0][0] * (float)view->picture.width / fit[1][1] / (float)view->picture.height;

    mat3 axes = {[2] = {0, sinf(glm_rad(default_elevation)), cosf(glm_rad(default_elevation))}};
    float distance = placed ? glm_vec3_distance(camera.eye, camera.target) : 0;
    for (int axis = 0; axis < 3 && distance > 0; axis++)
        axes[2][axis] = (camera.eye[axis] - camera.target[axis]) / distance;
    glm_vec3_normalize(camera.up);
    axes_complete(axes, camera.up);
    if (!(distance > 0))
        distance = framing_distance(show, scene, axes, aspect);
    if (orbit.yaw != 0 || orbit.pitch != 0)
        axes_orbit(axes, camera.up, orbit);

    vec3 eye;
    glm_vec3_copy(camera.target, eye);
    glm_vec3_muladds(axes[2], distance, eye);
    glm_look(eye, (vec3){-axes[2][0], -axes[2][1], -axes[2][2]}, axes[1], view->camera);
    bool perspective = camera.projection == SHOW_PROJECTION_PERSPECTIVE;
    glm_vec4(perspective ? eye : axes[2], perspective ? 1 : 0, view->eye);
    if (perspective)
        glm_vec4_divs(view->eye, distance, view->eye);

    // Zoom narrows the view rather than moves the eye, so it can never enter the model.
    projection_make(&camera, distance, framing_reach(show, scene), aspect, view->projection);
    glm_scale(fit, (vec3){exp2f(orbit.zoom), exp2f(orbit.zoom), 1});
    glm_mat4_mul(fit, view->projection, view->projection);
}

void view_init(struct view *view, const struct show *show, uint32_t scene, struct show_size buffer,
               const struct frame *frame)
{
    static const float cosines[] = {1, 0, -1, 0};
    uint32_t quarters = frame->rotate / 90 % 4;
    float cosine = cosines[quarters];
    float sine = cosines[(quarters + 3) % 4];
    const struct show_scene *record = &show->scenes[scene];
    *view = (struct view){
        .buffer = buffer,
        .picture = quarters % 2 ? (struct show_size){buffer.height, buffer.width} : buffer,
        .turn = {{cosine, -sine, 0, 0}, {sine, cosine, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}},
        .camera = GLM_MAT4_IDENTITY_INIT,
        .projection = GLM_MAT4_IDENTITY_INIT,
        .eye = {0, 0, -1, 0},
        .mirrored = record->camera.projection == SHOW_PROJECTION_NONE,
    };
    view->layout = layout_choose(show, record, view->picture);
    if (!view->mirrored)
        view_aim(view, show, record, frame->orbit);
    glm_mat4_mul(view->turn, view->projection, view->projection);
    glm_mat4_mul(view->projection, view->camera, view->world_to_clip);
}
