# Builds Vitrine. Everything that is made goes under $(BUILD).

VERSION := 1.0.0

BUILD ?= build
# Downloads that outlive a build: guest kernels, roots and sysroots.
CACHE ?= $(BUILD)/cache
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

DAEMON_PACKAGES := libdrm gbm egl glesv2 libsystemd libinput libudev
LOAD_PACKAGES := libpng libjpeg libwebp libwebpdemux lcms2 pangoft2 libseccomp
LOAD_PACKAGES += glib-2.0 jansson draco
# meshoptimizer has no pkg-config file, and Draco's leaves out the C++ library.
LOAD_LIBRARIES := -lmeshoptimizer -lstdc++
PULL_PACKAGES := libcurl libcrypto

sources = $(wildcard $(foreach folder,$(1),src/$(folder)/*.$(2) src/$(folder)/*/*.$(2)))
objects = $(patsubst %,$(BUILD)/%.o,$(basename $(call sources,$(1),c) $(call sources,$(1),cpp)))
libraries = $(shell $(PKG_CONFIG) --libs $(1)) $(if $(filter draco,$(1)),$(LOAD_LIBRARIES)) -lm

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wno-format-nonliteral
INCLUDES = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(DAEMON_PACKAGES) $(LOAD_PACKAGES) $(PULL_PACKAGES)))
COMPILE_FLAGS = -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVITRINE_VERSION='"$(VERSION)"' \
	-DCGLM_ALL_UNALIGNED -Isrc -I$(BUILD) $(INCLUDES) $(WARNINGS) $(CPPFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed,--gc-sections -o $@

PROGRAMS := $(BUILD)/vitrine $(BUILD)/vitrine-load $(BUILD)/vitrine-device $(BUILD)/vitrine-pull

.PHONY: all install clean
.DELETE_ON_ERROR:

all: $(PROGRAMS)

REMOTE := $(call objects,remote)

$(BUILD)/vitrine: $(call objects,base show play render kms daemon cli) \
		$(filter-out $(call objects,remote/pull),$(REMOTE))
	$(LINK) $^ $(call libraries,$(DAEMON_PACKAGES))

$(BUILD)/vitrine-load: $(call objects,base show config load)
	$(LINK) $^ $(call libraries,$(LOAD_PACKAGES))

$(BUILD)/vitrine-device: $(call objects,base show config device)
	$(LINK) $^ $(call libraries,libcrypto)

$(BUILD)/vitrine-pull: $(call objects,base show config) \
		$(filter-out $(call objects,remote/push),$(REMOTE))
	$(LINK) $^ $(call libraries,$(PULL_PACKAGES))

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) -ffunction-sections -fdata-sections $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -std=gnu++17 $(filter-out -std=%,$(COMPILE_FLAGS)) $(CFLAGS) -MMD -MP -c -o $@ $<

install: all
	install -D -m 755 -t $(DESTDIR)$(PREFIX)/bin $(BUILD)/vitrine
	install -D -m 755 -t $(DESTDIR)$(PREFIX)/libexec/vitrine $(filter-out %/vitrine,$(PROGRAMS))

clean:
	rm -rf $(BUILD)

include $(wildcard shaders/*.mk tests/*.mk board/*.mk examples/*.mk)
-include $(wildcard $(foreach top,src tests,$(BUILD)/$(top)/*/*.d $(BUILD)/$(top)/*/*/*.d))
