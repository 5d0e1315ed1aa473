# `make examples` makes the exhibits' models and pictures afresh, and their views in docs/.

.PHONY: examples

# Takes the example's folder, the view's name, its size and its time.
example_view = $(BUILD)/vitrine render examples/$(1)/vitrine.ini -o docs/pictures/$(2).png \
	--size $(3) --time $(4)

examples: all
	$(RIG) -m examples.workshop.make_assets
	@mkdir -p docs/pictures
	$(call example_view,museum,museum,960x540,1)
	$(call example_view,shop,shop,960x540,0)
	$(call example_view,shop,shop-portrait,304x540,23)
	$(call example_view,two-screens,two-screens-wide,960x540,2) --display HDMI-A-1
	$(call example_view,two-screens,two-screens-upright,304x540,2) --display HDMI-A-2
	$(call example_view,test-pattern,test-pattern,960x540,0)
