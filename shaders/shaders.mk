# Puts light.glsl into the shaders that include it, validates them with every feature off and with
# them all on, and embeds them as C strings.

SHADERS := $(addprefix $(BUILD)/,$(sort $(wildcard shaders/*.vert shaders/*.frag)))
SHADER_FEATURES := VERTEX_COLOR COPIES SKIN POINTS LINEAR LIT MASK BLEND TWO_SIDED COLOR_MAP \
	METAL_ROUGH_MAP NORMAL_MAP OCCLUSION_MAP EMISSIVE_MAP SEPARATE_UVS RELIEF GLASS CLEARCOAT SHEEN \
	PER_VERTEX GRADIENT

$(SHADERS): $(BUILD)/%: % shaders/light.glsl shaders/shaders.mk
	@mkdir -p $(@D)
	sed -e '/^#include "light.glsl"/{r shaders/light.glsl' -e 'd;}' $< >$@
	glslangValidator $@ >$@.log && \
		glslangValidator -l $(SHADER_FEATURES:%=-D%) $@ >$@.log || { cat $@.log; exit 1; }

$(BUILD)/shaders/embedded.h: $(SHADERS)
	for shader in $^; do \
		echo "static const char shader_$$(basename $$shader | tr . _)[] ="; \
		sed -e 's|//.*||' -e 's/^ *//' -e 's/.*/    "&\\n"/' $$shader; \
		echo ';'; \
	done >$@

$(BUILD)/src/render/program.o: $(BUILD)/shaders/embedded.h
