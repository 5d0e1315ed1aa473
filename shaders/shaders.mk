# Validates the shaders with every feature off and with them all on, and embeds them as C strings.

SHADERS := $(sort $(wildcard shaders/*.vert shaders/*.frag))
SHADER_FEATURES := VERTEX_COLOR COPIES SKIN POINTS LINEAR LIT MASK BLEND TWO_SIDED COLOR_MAP \
	METAL_ROUGH_MAP NORMAL_MAP OCCLUSION_MAP EMISSIVE_MAP SEPARATE_UVS RELIEF GLASS CLEARCOAT SHEEN GRADIENT

$(BUILD)/shaders/embedded.h: $(SHADERS) shaders/shaders.mk
	@mkdir -p $(@D)
	for shader in $(SHADERS); do \
		glslangValidator $$shader >$@.log && \
		glslangValidator -l $(SHADER_FEATURES:%=-D%) $$shader >$@.log || { cat $@.log; exit 1; }; \
	done
	for shader in $(SHADERS); do \
		echo "static const char shader_$$(basename $$shader | tr . _)[] ="; \
		sed -e 's|//.*||' -e 's/^ *//' -e 's/.*/    "&\\n"/' $$shader; \
		echo ';'; \
	done >$@

$(BUILD)/src/render/program.o: $(BUILD)/shaders/embedded.h
