// Makes libdrm, GBM and EGL misbehave as real drivers and screens do, and logs every commit.
// A fault is a file in the folder that FAULTS names, so a test can switch it while the program
// runs. A fault that strikes once removes its file.
#include <EGL/egl.h>
#include <errno.h>
#include <gbm.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "wrap.h"

static const char *fault_path(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("FAULTS"), name);
    return path;
}

static bool fault_holds(const char *name)
{
    bool holds = access(fault_path(name), F_OK) == 0;
    if (holds)
        note("fault %s", name);
    return holds;
}

static bool fault_strikes_once(const char *name)
{
    return fault_holds(name) && unlink(fault_path(name)) == 0;
}

// The file holds one byte for each allocation that is still to succeed.
static bool allocation_fails(const char *function)
{
    int fd = open(fault_path("allocation"), O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    off_t left = lseek(fd, 0, SEEK_END);
    bool fails = ftruncate(fd, left - 1) != 0 && fault_strikes_once("allocation");
    close(fd);
    if (fails)
        note("refused %s", function);
    errno = ENOMEM;
    return fails;
}

static int refuse(int code)
{
    errno = code;
    return -code;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// --- Connectors

int drmSetClientCap(int fd, uint64_t capability, uint64_t value)
{
    if (capability == DRM_CLIENT_CAP_ATOMIC && fault_holds("no-atomic"))
        return refuse(EOPNOTSUPP);
    return REAL(drmSetClientCap)(fd, capability, value);
}

drmModeConnector *drmModeGetConnector(int fd, uint32_t id)
{
    drmModeConnector *connector = REAL(drmModeGetConnector)(fd, id);
    if (!connector)
        return NULL;
    if (fault_holds("composite")) {
        connector->connection = DRM_MODE_UNKNOWNCONNECTION;
        connector->encoder_id = 0;
    }
    if (fault_holds("no-modes"))
        connector->count_modes = 0;
    if (connector->count_modes > 1 && fault_holds("interlaced-twin")) {
        drmModeModeInfo *modes = connector->modes;
        modes[1] = modes[0];
        modes[1].type &= ~(uint32_t)DRM_MODE_TYPE_PREFERRED;
        modes[0].flags |= DRM_MODE_FLAG_INTERLACE;
        modes[0].clock /= 2;
    }
    return connector;
}

drmModeObjectProperties *drmModeObjectGetProperties(int fd, uint32_t id, uint32_t type)
{
    drmModeObjectProperties *list = REAL(drmModeObjectGetProperties)(fd, id, type);
    if (!list || type != DRM_MODE_OBJECT_CONNECTOR || !fault_holds("bad-link"))
        return list;
    for (uint32_t i = 0; i < list->count_props; i++) {
        drmModePropertyRes *property = drmModeGetProperty(fd, list->props[i]);
        if (property && strcmp(property->name, "link-status") == 0)
            list->prop_values[i] = DRM_MODE_LINK_STATUS_BAD;
        drmModeFreeProperty(property);
    }
    return list;
}

// --- Master: while the fault holds, a second descriptor is the card's master.

static void master_follow_fault(int fd)
{
    static int thief = -1;
    bool stolen = fault_holds("stolen-master");
    if (stolen && thief < 0) {
        drmDropMaster(fd);
        char *path = drmGetDeviceNameFromFd2(fd);
        thief = open(path, O_RDWR | O_CLOEXEC);
        free(path);
    } else if (!stolen && thief >= 0) {
        close(thief);
        thief = -1;
    }
}

int drmSetMaster(int fd)
{
    master_follow_fault(fd);
    return REAL(drmSetMaster)(fd);
}

// --- Commits

static drmModeModeInfo last_mode;

int drmModeCreatePropertyBlob(int fd, const void *data, size_t size, uint32_t *id)
{
    const struct drm_mode_rect *box = data;
    if (size == sizeof last_mode)
        memcpy(&last_mode, data, size);
    else if (size == sizeof *box)
        note("damage %d", (box->x2 - box->x1) * (box->y2 - box->y1));
    return REAL(drmModeCreatePropertyBlob)(fd, data, size, id);
}

static int modeset_end(int result, const char *api, const drmModeModeInfo *mode)
{
    if (result == 0 && mode) {
        unlink(fault_path("bad-link"));
        note("modeset %s %ux%u%s", api, mode->hdisplay, mode->vdisplay,
             mode->flags & DRM_MODE_FLAG_INTERLACE ? "i" : "");
    }
    return result;
}

static int flip_begin(int fd, uint32_t *flags)
{
    master_follow_fault(fd);
    if (fault_strikes_once("lost-event") || fault_holds("no-events"))
        *flags &= ~(uint32_t)DRM_MODE_PAGE_FLIP_EVENT;
    return fault_strikes_once("busy") ? refuse(EBUSY) : 0;
}

static int flip_end(int result, const char *api)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (result == 0)
        note("flip %s %f", api, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
    return result;
}

int drmModeAtomicCommit(int fd, drmModeAtomicReq *request, uint32_t flags, void *data)
{
    if (!(flags & DRM_MODE_ATOMIC_ALLOW_MODESET)) {
        int code = flip_begin(fd, &flags);
        return code ? code
                    : flip_end(REAL(drmModeAtomicCommit)(fd, request, flags, data), "atomic");
    }
    if ((last_mode.type & DRM_MODE_TYPE_PREFERRED) && fault_holds("preferred-mode-refused"))
        return refuse(EINVAL);
    int result = REAL(drmModeAtomicCommit)(fd, request, flags, data);
    return flags & DRM_MODE_ATOMIC_TEST_ONLY ? result : modeset_end(result, "atomic", &last_mode);
}

int drmModeSetCrtc(int fd, uint32_t crtc, uint32_t framebuffer, uint32_t x, uint32_t y,
                   uint32_t *connectors, int count, drmModeModeInfo *mode)
{
    return modeset_end(REAL(drmModeSetCrtc)(fd, crtc, framebuffer, x, y, connectors, count, mode),
                       "legacy", mode);
}

int drmModePageFlip(int fd, uint32_t crtc, uint32_t framebuffer, uint32_t flags, void *data)
{
    int code = flip_begin(fd, &flags);
    return code ? code
                : flip_end(REAL(drmModePageFlip)(fd, crtc, framebuffer, flags, data), "legacy");
}

// --- Buffers

int drmIoctl(int fd, unsigned long request, void *argument)
{
    if (request == DRM_IOCTL_MODE_RMFB && fault_holds("keep-picture"))
        return dup(fd) < 0 ? -1 : 0; // the card is never closed either
    if (request != DRM_IOCTL_MODE_ADDFB2)
        return REAL(drmIoctl)(fd, request, argument);
    const struct drm_mode_fb_cmd2 *framebuffer = argument;
    if ((framebuffer->flags & DRM_MODE_FB_MODIFIERS) && fault_holds("kms-refuses-modifiers")) {
        errno = EINVAL;
        return -1;
    }
    if (allocation_fails("drmModeAddFB2"))
        return -1;
    note("framebuffer");
    return REAL(drmIoctl)(fd, request, argument);
}

struct gbm_surface *gbm_surface_create(struct gbm_device *gbm, uint32_t width, uint32_t height,
                                       uint32_t format, uint32_t flags)
{
    if (allocation_fails(__func__))
        return NULL;
    return REAL(gbm_surface_create)(gbm, width, height, format, flags);
}

struct gbm_surface *gbm_surface_create_with_modifiers(struct gbm_device *gbm, uint32_t width,
                                                      uint32_t height, uint32_t format,
                                                      const uint64_t *modifiers, unsigned count)
{
    if (fault_holds("gbm-refuses-modifiers")) {
        errno = ENOSYS;
        return NULL;
    }
    return REAL(gbm_surface_create_with_modifiers)(gbm, width, height, format, modifiers, count);
}

// Mesa's software driver knows no modifiers; a board's names one for every buffer.
uint64_t gbm_bo_get_modifier(struct gbm_bo *bo)
{
    return fault_holds("kms-refuses-modifiers") ? 0 : REAL(gbm_bo_get_modifier)(bo);
}

// Mesa frees a window's buffers, and its list of them, with the EGL surface. So none may be locked
// by then, although to release one later does no harm that shows.
static struct window {
    struct gbm_surface *gbm; // NULL for a free place
    EGLSurface egl;
    int locked;
} windows[16];

static struct window *window_find(const struct gbm_surface *surface)
{
    for (size_t i = 0; i < sizeof windows / sizeof *windows; i++)
        if (windows[i].gbm == surface)
            return &windows[i];
    abort();
}

struct gbm_bo *gbm_surface_lock_front_buffer(struct gbm_surface *surface)
{
    if (allocation_fails(__func__))
        return NULL;
    struct gbm_bo *bo = REAL(gbm_surface_lock_front_buffer)(surface);
    window_find(surface)->locked += bo != NULL;
    return bo;
}

// Each buffer is given back two turns late, so Mesa must use all four of its own.
void gbm_surface_release_buffer(struct gbm_surface *surface, struct gbm_bo *bo)
{
    static struct gbm_bo *held[2];
    window_find(surface)->locked--;
    if (fault_holds("four-buffers")) {
        struct gbm_bo *oldest = held[0];
        held[0] = held[1];
        held[1] = bo;
        bo = oldest;
    }
    if (bo)
        REAL(gbm_surface_release_buffer)(surface, bo);
}

// With this fault the last frame stays on the screen until the test kills the program.
__attribute__((destructor)) static void picture_keep(void)
{
    while (fault_holds("keep-picture"))
        pause();
}

// --- EGL

static _Thread_local bool out_of_memory;

static bool egl_allocation_fails(const char *function)
{
    return out_of_memory = allocation_fails(function);
}

EGLint eglGetError(void)
{
    EGLint error = REAL(eglGetError)();
    if (out_of_memory)
        error = EGL_BAD_ALLOC;
    out_of_memory = false;
    return error;
}

EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                                  const EGLint *attributes)
{
    if (egl_allocation_fails(__func__))
        return EGL_NO_SURFACE;
    EGLSurface surface = REAL(eglCreateWindowSurface)(display, config, window, attributes);
    if (surface != EGL_NO_SURFACE) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        *window_find(NULL) = (struct window){(struct gbm_surface *)window, surface, 0};
    }
    return surface;
}

EGLBoolean eglDestroySurface(EGLDisplay display, EGLSurface surface)
{
    for (size_t i = 0; i < sizeof windows / sizeof *windows; i++) {
        if (windows[i].egl != surface)
            continue;
        if (windows[i].locked) {
            fputs("an EGL surface was destroyed while its buffers were locked\n", stderr);
            abort();
        }
        windows[i] = (struct window){0};
    }
    return REAL(eglDestroySurface)(display, surface);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    return !egl_allocation_fails(__func__) && REAL(eglSwapBuffers)(display, surface);
}

// Moves to the front every config that a plane of 8-bit XRGB cannot show, such as the 10-bit ones.
EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint *wanted, EGLConfig *configs,
                           EGLint room, EGLint *count)
{
    if (!configs || !fault_holds("wrong-configs-first"))
        return REAL(eglChooseConfig)(display, wanted, configs, room, count);
    EGLConfig all[1024];
    EGLint total = 0;
    EGLBoolean done = REAL(eglChooseConfig)(display, wanted, all, 1024, &total);
    *count = 0;
    for (int right = 0; right < 2; right++) {
        for (EGLint i = 0; i < total && *count < room; i++) {
            EGLint format = 0;
            eglGetConfigAttrib(display, all[i], EGL_NATIVE_VISUAL_ID, &format);
            if ((format == GBM_FORMAT_XRGB8888) == right)
                configs[(*count)++] = all[i];
        }
    }
    return done;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
