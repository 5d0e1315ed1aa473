# Installing, Debian packages and card images. docs/card.md and docs/packaging.md describe them.

.PHONY: install-system deb image test-image

# --- What `make install` adds to the programs.

SYSTEMD_UNITS := $(wildcard systemd/*.service systemd/*.timer)
INSTALL_DATA = install -D -m 644

MANUALS := $(BUILD)/man/vitrine.1 $(BUILD)/man/vitrine.ini.5

$(BUILD)/man/vitrine.1: docs/commands.md
$(BUILD)/man/vitrine.1: SUMMARY := show a 3D scene on a screen, with no window system
$(BUILD)/man/vitrine.ini.5: docs/config.md
$(BUILD)/man/vitrine.ini.5: SUMMARY := what Vitrine shows
$(MANUALS): board/manual.sh
	@mkdir -p $(@D)
	board/manual.sh $(filter %.md,$^) $(@F) '$(SUMMARY)' $(VERSION) >$@

install: install-system
install-system: $(MANUALS)
	$(INSTALL_DATA) -t $(DESTDIR)$(PREFIX)/share/man/man1 $(filter %.1,$^)
	$(INSTALL_DATA) -t $(DESTDIR)$(PREFIX)/share/man/man5 $(filter %.5,$^)
	$(INSTALL_DATA) board/completion.bash $(DESTDIR)$(PREFIX)/share/bash-completion/completions/vitrine
	@for unit in $(SYSTEMD_UNITS); do \
		sed -E 's,/usr/((bin|libexec)/vitrine),$(PREFIX)/\1,' $$unit | \
			$(INSTALL_DATA) /dev/stdin $(DESTDIR)$(PREFIX)/lib/systemd/system/$${unit##*/}; \
	done
	@for kind in sysusers tmpfiles; do \
		cat systemd/*.$$kind | $(INSTALL_DATA) /dev/stdin $(DESTDIR)$(PREFIX)/lib/$$kind.d/vitrine.conf; \
	done
	$(INSTALL_DATA) -t $(DESTDIR)$(PREFIX)/share/doc/vitrine $(wildcard README.md docs/*.md)

# --- Packages and images.

ARCH ?= $(shell dpkg --print-architecture)
SUITE ?= $(shell . /etc/os-release && echo $$VERSION_CODENAME)
BUILDER = @$(RIG) -m builder --version $(VERSION)

deb:
	@.ci/install-packages build package
	$(BUILDER) deb $(SUITE) $(ARCH)

# QUICK=1 compresses lightly and stops at build/image/BOARD/disk.img.
image:
	@.ci/install-packages build package image
	$(BUILDER) image '$(BOARD)' $(if $(QUICK),--quick)

IMAGE_TESTS ?= tests/image
test-image:
	@.ci/install-packages build run test guest package image test-image
	+@$(SUBMAKE) all
	$(BUILDER) image pc
	$(BUILDER) image rpi
	$(RIG) -m pytest $(IMAGE_TESTS)
