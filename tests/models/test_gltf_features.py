"""Each part of glTF, in a file made for it."""

import ctypes
import ctypes.util
import math
import subprocess

import numpy as np
import pytest

from front_view import BLACK, BLUE, GREEN, QUARTERS, RED, WHITE, look, quarters_picture
from loading import load
from rig.gltf_file import SQUARE, SQUARE_INDICES, SQUARE_UVS, Gltf, picture_bytes

WIDE = SQUARE * [3, 1, 1]
WIDE_BOX = (-3, -1, 3, 1)
QUARTER_TURN = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]


@pytest.fixture
def gltf():
    return Gltf()


@pytest.fixture
def show(vitrine, gltf):
    return lambda *more, **named: look(vitrine, gltf.save(vitrine.folder / "m.glb"), *more, **named)


def textured_square(gltf, texture, uvs=SQUARE_UVS, **more):
    gltf.root(mesh=gltf.mesh(attributes={"TEXCOORD_0": gltf.accessor(uvs), **more},
                             material=gltf.material(texture=texture)))


@pytest.mark.parametrize("name, buffer", [("m.glb", None), ("m.gltf", None), ("m.gltf", "a b.bin"),
                                          ("m.gltf", "100%.bin")])
def test_containers(vitrine, gltf, name, buffer):
    gltf.root(mesh=gltf.mesh(WIDE))
    assert look(vitrine, gltf.save(vitrine.folder / name, buffer)).box() == WIDE_BOX


def test_a_byte_order_mark_and_unpadded_base64(vitrine, gltf):
    gltf.root(mesh=gltf.mesh(WIDE))
    gltf.view(b"odd")
    path = gltf.save(vitrine.folder / "m.gltf")
    assert b'="' in path.read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"=", b""))
    assert look(vitrine, path).box() == WIDE_BOX


def test_embedded_data_with_escaped_slashes(vitrine, gltf):
    gltf.view(b"\xff" * 99)
    gltf.root(mesh=gltf.mesh(WIDE))
    path = gltf.save(vitrine.folder / "m.gltf")
    path.write_bytes(path.read_bytes().replace(b"/", b"\\/"))
    assert look(vitrine, path).box() == WIDE_BOX


def test_the_default_scene_alone_is_shown(gltf, show):
    gltf.root(mesh=gltf.mesh())
    gltf.json["scene"] = gltf.add("scenes", nodes=[gltf.add("nodes", mesh=gltf.mesh(WIDE / 2))])
    assert show().box() == (-1.5, -0.5, 1.5, 0.5)


def test_transforms_compose_down_the_tree(gltf, show):
    child = gltf.add("nodes", mesh=gltf.mesh(), matrix=np.diag([3, 1, 1, 1]).ravel().tolist())
    gltf.root(children=[child], rotation=QUARTER_TURN, scale=[1, 2, 1])
    assert show().box() == (-2, -3, 2, 3)


def test_tiles_in_map_coordinates_keep_their_shape(gltf, show):
    far = 90_000_000.25
    matrix = np.identity(4)
    matrix[3, :2] = far + 4, far
    tiles = [gltf.add("nodes"), gltf.add("nodes", mesh=gltf.mesh(), translation=[far, far, 0]),
             gltf.add("nodes", mesh=0, matrix=matrix.ravel().tolist())]
    gltf.root(name="a camera")
    gltf.root(children=tiles, rotation=QUARTER_TURN, translation=[far, 0, 0])
    view = show()
    assert (view.box(), view.area()) == ((-1, -3, 1, 3), pytest.approx(8))


@pytest.mark.parametrize("based", [True, False])
def test_sparse_accessor(gltf, show, based):
    places = [1, 2] if based else [0, 1, 2, 3]
    base = np.array(WIDE)
    base[places] = 0
    positions = gltf.accessor(base, sparse={
        "count": len(places),
        "indices": {"bufferView": gltf.view(bytes(places)), "componentType": 5121},
        "values": {"bufferView": gltf.view(WIDE[places].astype("<f4").tobytes())}})
    if not based:
        del gltf.json["accessors"][positions]["bufferView"]
    gltf.root(mesh=gltf.mesh(attributes={"POSITION": positions}))
    view = show()
    assert (view.box(), view.area()) == (WIDE_BOX, pytest.approx(12))


@pytest.mark.parametrize("kind, normalized", [("int8", True), ("uint8", False), ("int16", False),
                                              ("uint16", True)])
def test_quantized_and_strided_positions(gltf, show, kind, normalized):
    top = np.iinfo(kind).max
    signed = kind.startswith("int")
    padded = np.pad((SQUARE if signed else (SQUARE + 1) // 2) * top, ((0, 0), (0, 1)))
    positions = gltf.accessor(padded, kind, type="VEC3", normalized=normalized)
    gltf.json["bufferViews"][-1]["byteStride"] = 4 * np.dtype(kind).itemsize
    gltf.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    unit = (1 if signed else 2) / (1 if normalized else top)
    gltf.root(mesh=gltf.mesh(attributes={"POSITION": positions}), scale=[3 * unit, unit, unit])
    assert show().box() == WIDE_BOX


def meshopt_encode(function, array, *sizes):
    library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
    library.meshopt_encodeVertexVersion(0)
    library.meshopt_encodeIndexVersion(1)
    room = ctypes.create_string_buffer(4096)
    size = getattr(library, function)(room, ctypes.c_size_t(len(room)), array.tobytes(),
                                      *map(ctypes.c_size_t, sizes))
    return room.raw[:size]


@pytest.mark.parametrize("mode, function", [("TRIANGLES", "meshopt_encodeIndexBuffer"),
                                            ("INDICES", "meshopt_encodeIndexSequence")])
def test_meshopt(gltf, show, mode, function):
    def pack(accessor, data, **packing):
        source = gltf.json["bufferViews"][gltf.view(data)]
        view = gltf.json["bufferViews"][gltf.json["accessors"][accessor]["bufferView"]]
        view.update(buffer=1, extensions={"EXT_meshopt_compression": {**source, **packing}})

    gltf.json["buffers"] = [{"byteLength": 999}]
    gltf.json["extensionsRequired"] = ["EXT_meshopt_compression"]
    gltf.root(mesh=gltf.mesh())
    # The exponential filter: a whole number in 24 bits, times 2 to the power of the top byte.
    exponential = (WIDE * 4).astype("<i4") & 0xffffff | -2 << 24
    pack(0, meshopt_encode("meshopt_encodeVertexBuffer", exponential, 4, 12), count=4,
         byteStride=12, mode="ATTRIBUTES", filter="EXPONENTIAL")
    pack(1, meshopt_encode(function, np.array(SQUARE_INDICES, "<u4"), 6), count=6, byteStride=4,
         mode=mode)
    view = show()
    assert (view.box(), view.area()) == (WIDE_BOX, pytest.approx(12))


def test_draco_with_normalized_colors(vitrine, gltf, show):
    rows = "".join(f"{x} {y} {z} 255 0 55\n" for x, y, z in WIDE)
    source = vitrine.write(
        "ply\nformat ascii 1.0\nelement vertex 4\n"
        + "".join(f"property float {name}\n" for name in "xyz")
        + "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
        + "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
        + rows + "3 0 1 2\n3 0 2 3\n", "source.ply")
    packed = vitrine.folder / "packed.drc"
    subprocess.run(["draco_encoder", "-i", source, "-o", packed], check=True, capture_output=True)
    attributes = {
        "POSITION": gltf.add("accessors", count=4, type="VEC3", componentType=5126),
        "COLOR_0": gltf.add("accessors", count=4, type="VEC3", componentType=5121, normalized=True)}
    gltf.root(mesh=gltf.mesh(indices=None, attributes=attributes, extensions={
        "KHR_draco_mesh_compression": {"bufferView": gltf.view(packed.read_bytes()),
                                       "attributes": {"POSITION": 0, "COLOR_0": 1}}}))
    view = show()
    assert view.box() == WIDE_BOX and view[0, 0] == pytest.approx((255, 0, 128), abs=1)


def test_instances_are_placed_and_merged(vitrine, gltf, show):
    gltf.root(mesh=gltf.mesh(), scale=[0.5] * 3, extensions={"EXT_mesh_gpu_instancing": {
        "attributes": {"TRANSLATION": gltf.accessor([[-5, 0, 0], [5, 0, 0]]),
                       "ROTATION": gltf.accessor([[0, 0, 0, 1], QUARTER_TURN]),
                       "SCALE": gltf.accessor([[1, 1, 1], [4, 1, 1]])}}})
    view = show()
    assert (view.box(), view.area(), view[0, 0]) == ((-3, -2, 3, 2), pytest.approx(5), BLACK)
    assert load(vitrine.folder / "m.glb").count("draw call") == 1


def grid_mesh(side):
    y, x = np.mgrid[-1:1:side * 1j, -1:1:side * 1j]
    at = np.arange(side * side).reshape(side, side)
    a, b, c, d = at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]
    return np.stack([x, y, 0 * x], -1).reshape(-1, 3), np.stack([a, b, c, a, c, d], -1)


@pytest.mark.parametrize("side, draws", [(2, 1), (60, 2)], ids=["merged", "shared"])
def test_a_mirrored_node_keeps_its_front(vitrine, gltf, show, side, draws):
    mesh = gltf.mesh(*grid_mesh(side), material=gltf.material())
    gltf.root(mesh=mesh, translation=[-2, 0, 0])
    gltf.root(mesh=mesh, translation=[2, 0, 0], scale=[-1, 1, 1])
    view = show("")
    assert view[-2, 0] == view[2, 0] != BLACK
    assert load(vitrine.folder / "m.glb").count("draw call") == draws


@pytest.mark.parametrize("double_sided", [False, True])
def test_back_faces_show_only_if_double_sided(gltf, show, double_sided):
    gltf.root(mesh=gltf.mesh(SQUARE[::-1], material=gltf.material(doubleSided=double_sided)))
    assert show()[0, 0] == (WHITE if double_sided else BLACK)


@pytest.mark.parametrize("mode, order", [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_keep_their_winding(gltf, show, mode, order):
    gltf.root(mesh=gltf.mesh(SQUARE[order], None, mode=mode))
    assert show().area() == pytest.approx(4)


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP"])
def test_texture_formats(gltf, show, form):
    texture = gltf.texture(picture_bytes(quarters_picture().repeat(4, 0).repeat(4, 1), form))
    if form == "WEBP":
        item = gltf.json["textures"][texture]
        item["extensions"] = {"EXT_texture_webp": {"source": item.pop("source")}}
    textured_square(gltf, {"index": texture})
    assert np.abs(np.array(show().quarters()) - QUARTERS).max() <= 4


def test_texture_transform_and_its_own_coordinate_set(gltf, show):
    transform = {"texCoord": 2, "rotation": math.pi / 2, "offset": [0, 1]}
    textured_square(gltf, {"index": gltf.texture(picture_bytes(quarters_picture())),
                           "extensions": {"KHR_texture_transform": transform}},
                    np.zeros((4, 2)), TEXCOORD_2=gltf.accessor(SQUARE_UVS))
    assert show().quarters() == [[BLUE, RED], [WHITE, GREEN]]


def test_two_coordinate_sets(gltf, show):
    texture = gltf.texture(picture_bytes(quarters_picture()))
    strength = {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}
    material = gltf.material((0, 0, 0, 1), {"index": texture}, emissiveFactor=[0.2] * 3,
                             emissiveTexture={"index": texture, "texCoord": 1},
                             extensions=strength)
    gltf.root(mesh=gltf.mesh(material=material, attributes={
        "TEXCOORD_0": gltf.accessor(SQUARE_UVS), "TEXCOORD_1": gltf.accessor([[0.75, 0.25]] * 4)}))
    for color in sum(show("").quarters(), []):
        assert color[1] == pytest.approx(203, abs=8) and max(color[0], color[2]) < 60


def test_specular_glossiness_keeps_its_color(gltf, show):
    gltf.root(mesh=gltf.mesh(material=gltf.add("materials", extensions={
        "KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 1, 0, 1],
                                                "specularFactor": [0, 0, 0]}})))
    assert show()[0, 0] == GREEN


def test_a_files_own_conversion_from_specular_glossiness_is_preferred(gltf, show):
    textured_square(gltf, {"index": gltf.texture(picture_bytes([[GREEN]]))})
    material = gltf.json["materials"][0]
    material["extensions"] = {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": {"index": 0}}}
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = {"index": 0}
    assert show()[0, 0] == GREEN


def test_optional_material_extensions_never_refuse_a_file(vitrine, gltf, show):
    faulty = {"clearcoat": {"clearcoatFactor": "1"}, "sheen": {"sheenColorFactor": 1},
              "transmission": {"transmissionFactor": [1]},
              "emissive_strength": {"emissiveStrength": 1e38},
              "pbrSpecularGlossiness": {"diffuseFactor": [0] * 4, "diffuseTexture": {"index": 7}}}
    unread = {name: {"ior": 1.4} for name in ("ior", "specular", "volume", "yet_to_come")}
    extensions = {f"KHR_materials_{name}": value for name, value in {**faulty, **unread}.items()}
    gltf.json["extensionsUsed"] = list(extensions)
    gltf.root(mesh=gltf.mesh(material=gltf.material((0, 1, 0, 1), extensions=extensions)))
    assert show()[0, 0] == GREEN
    warnings = load(vitrine.folder / "m.glb").messages
    assert all(f"materials[0]: KHR_materials_{name} is left out" in warnings for name in faulty)
    gltf.json["extensionsRequired"] = ["KHR_materials_sheen"]
    result = load(gltf.save(vitrine.folder / "m.glb"))
    assert result.status == 1 and '"sheenColorFactor" must be a list' in result.messages


def test_a_transmission_map_is_reported(vitrine, gltf):
    glass = {"transmissionFactor": 1,
             "transmissionTexture": {"index": gltf.texture(picture_bytes([[RED]]))}}
    material = gltf.material(extensions={"KHR_materials_transmission": glass})
    gltf.root(mesh=gltf.mesh(material=material))
    result = load(gltf.save(vitrine.folder / "m.glb"))
    assert result.status == 0 and "transmission map is left out" in result.messages


@pytest.mark.parametrize("side", [1, -1], ids=["plain", "mirrored"])
def test_a_normal_map_leans_the_surface_its_way(gltf, show, side):
    """The map leans down and to the right. Beside it stand normals that lean each way."""
    color = (0.5, 0.5, 0.5, 1)
    mapped = gltf.material(color, normalTexture={
        "index": gltf.texture(picture_bytes([[[220, 60, 180]]]))})
    shared = {"TEXCOORD_0": gltf.accessor(np.array(SQUARE_UVS) * [side, 1]),
              "NORMAL": gltf.accessor([[0, 0, 1]] * 4)}
    squares = [({}, mapped), ({"TANGENT": gltf.accessor([[side, 0, 0, side]] * 4)}, mapped)]
    squares += [({"NORMAL": gltf.accessor([[x * 92.5, y * 67.5, 52.5]] * 4)}, gltf.material(color))
                for x, y in [(side, -1), (side, 1), (-side, -1)]]
    for x, (attributes, material) in enumerate(squares):
        mesh = gltf.mesh(SQUARE / 2, attributes={**shared, **attributes}, material=material)
        gltf.root(mesh=mesh, translation=[x, 0, 0])
    view = show("")
    made, given, right, *wrong = (view[x, 0][0] for x in range(-2, 3))
    assert made == given == pytest.approx(right, abs=1)
    assert all(abs(other - right) > 2 for other in wrong)


def test_without_normals_faces_are_flat(gltf, show):
    roof = [[-2, -1, -0.5], [0, -1, 0], [0, 1, 0], [-2, 1, -0.5], [2, -1, -0.5], [2, 1, -0.5]]
    gltf.root(mesh=gltf.mesh(roof, SQUARE_INDICES + [1, 4, 5, 1, 5, 2],
                             material=gltf.material((0.3, 0.3, 0.3, 1))))
    view = show("")
    assert view[-1.8, 0] == view[-0.1, 0] != view[0.1, 0] == view[1.8, 0]


def test_parts_of_one_material_become_one_draw(vitrine, gltf):
    materials = [gltf.material((1, 0, 0, 1)), gltf.material((0, 1, 0, 1))]
    for i in range(100):
        gltf.root(mesh=gltf.mesh(material=materials[i % 2]), translation=[i, 0, 0])
    result = load(gltf.save(vitrine.folder / "m.glb"))
    assert (result.count("triangle"), result.count("draw call")) == (200, 2)


def test_a_scan_without_materials_is_one_matte_draw(vitrine, gltf, show):
    for x, side in ((-2, 40), (0, 40), (2, 2)):
        gltf.root(mesh=gltf.mesh(*grid_mesh(side)), translation=[x, 0, 0])
    assert show()[-2, 0] == show()[2, 0] != WHITE
    assert load(vitrine.folder / "m.glb").count("draw call") == 1


def test_a_clip_is_chosen_by_name_and_loops(vitrine, gltf, show):
    node = gltf.root(mesh=gltf.mesh())
    gltf.clip(node, "translation", [0, 2], [[0, 0, 0], [2, 0, 0]], name="Right")
    gltf.clip(node, "translation", [0, 1, 2], [[0, 0, 0], [0, 2, 0], [0, 0, 0]], "STEP", name="Up")
    assert show(time=1).box() == show(time=5).box() == (0, -1, 2, 1)
    assert show("animation = Up", time=1.5).box() == (-1, 1, 1, 3)
    assert show("animation = off", time=1).box() == (-1, -1, 1, 1)
    result = vitrine("check", vitrine.write("[object]\nmodel = m.glb\nanimation = Down"))
    assert result.returncode == 1
    assert 'no animation "Down"; use one of "Right", "Up", or off' in result.stderr


def test_a_child_follows_its_moving_parent(gltf, show):
    child = gltf.add("nodes", mesh=gltf.mesh(), scale=[3, 1, 1])
    gltf.clip(gltf.root(children=[child]), "rotation", [0, 2], [[0, 0, 0, 1], [0, 0, 1, 0]])
    assert show(time=1).box() == (-1, -3, 1, 3)


def test_morphs_at_rest_and_moving(gltf, show):
    targets = [{"POSITION": gltf.accessor(SQUARE * axis)} for axis in ([2, 0, 0], [0, 2, 0])]
    node = gltf.root(mesh=gltf.mesh(targets=targets), weights=[1, 0])
    gltf.clip(node, "weights", [0, 2], [0, 0, 0, 1])
    assert show("animation = off").box() == WIDE_BOX
    assert show(time=1).box() == (-1, -2, 1, 2)


def test_a_skin_of_many_joints_is_split(vitrine, gltf, show):
    """Each of 80 strips has a joint of its own. They rise together, but for the last."""
    count = 80
    positions = np.concatenate([SQUARE * [3 / count, 1, 1] + [6 * (i + 0.5) / count - 3, 0, 0]
                                for i in range(count)])
    joints = [gltf.add("nodes", translation=[0, 7, 0]) for _ in range(count - 1)]
    gltf.clip(gltf.root(children=joints), "translation", [0, 2], [[0, 0, 0], [0, 4, 0]])
    joints = joints + [gltf.root(translation=[0, 7, 0])]
    bind = np.identity(4)
    bind[3, 1] = -7
    mesh = gltf.mesh(positions, [np.add(SQUARE_INDICES, 4 * i) for i in range(count)], {
        "JOINTS_0": gltf.accessor([[0, i // 4, 0, 0] for i in range(4 * count)], "uint8"),
        "WEIGHTS_0": gltf.accessor([[0, 255, 0, 0]] * 4 * count, "uint8", normalized=True)})
    gltf.root(mesh=mesh, scale=[9, 9, 9], skin=gltf.add(
        "skins", joints=joints, inverseBindMatrices=gltf.accessor([bind] * count)))
    assert show("animation = off").box() == WIDE_BOX
    view = show(time=1)
    assert (view.box(), view.area()) == ((-3, -1, 3, 3), pytest.approx(12))
    assert view[2.95, 0] == view[0, 2] != view[0, 0]
    assert load(vitrine.folder / "m.glb").count("draw call") == 3


def test_the_default_camera_keeps_a_moving_model_in_view(vitrine, gltf):
    gltf.clip(gltf.root(mesh=gltf.mesh()), "translation", [0, 1.01, 1.02, 1.03, 9],
              [[0, 0, 0], [0, 0, 0], [0, 9, 0], [0, 0, 0], [0, 0, 0]])
    gltf.save(vitrine.folder / "m.glb")
    config = vitrine.write("[scene]\nbackground = black\n[object]\nmodel = m.glb\n")
    drawn = vitrine.render(config, "200x200", 1.02).any(axis=2)
    assert drawn[:50].sum() > 100 and not drawn[0].any()


def test_a_missing_texture_is_reported_and_the_shape_shows(vitrine, gltf, show):
    image = gltf.add("images", uri="lost.png")
    textured_square(gltf, {"index": gltf.add("textures", source=image)})
    assert show()[0, 0] == WHITE
    result = load(vitrine.folder / "m.glb")
    assert result.status == 0 and "lost.png" in result.messages
