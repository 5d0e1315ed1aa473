"""OBJ, STL and PLY as real programs write them, and what [object] does to any model."""

import struct

import pytest

from front_view import BLACK, BLUE, GREEN, QUARTERS, RED, WHITE, look, quarters_picture
from loading import load
from rig.gltf_file import SQUARE, SQUARE_INDICES, picture_bytes
from rig.meshes import stl_bytes

CORNERS = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
MAPPED = CORNERS + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3 4/4\n"
TRIANGLES = SQUARE[SQUARE_INDICES].reshape(2, 3, 3)
SQUARE_BOX = (-1, -1, 1, 1)


def save(vitrine, name, content):
    path = vitrine.folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture
def picture(vitrine):
    return save(vitrine, "my skin.png", picture_bytes(quarters_picture()))


@pytest.mark.parametrize("text", [
    "\ufeff" + (CORNERS + "f 1 2 3 4").replace("\n", "\r\n"),
    (CORNERS + "f 1 2 3 4\n").replace("\n", "\r"),
    CORNERS + "f -4 -3 \\\n -2\t-1 # a comment\n\x1a",
    "v -1e0 -1. +0 1\nv 1 -1 0 1\n  v 1 1 .0 1\nv -1 1 0 1\nv 99 99 99\nf 1//1 2//1 3//1 4//1\n",
    CORNERS + "vn -1.#IND -1.#IND -1.#IND\nvn nan 0 0\ng a\ns 1\nf 1//1 2//1 3//2\nf 1 3 4\n",
    "".join(f"v {x + 500000.25} {y + 90000000.5} 0\n" for x, y, _ in SQUARE.tolist()) + "f 1 2 3 4",
], ids=["windows", "old-mac", "continued", "odd-numbers", "bad-normals", "map-coordinates"])
def test_obj_spellings(vitrine, text):
    view = look(vitrine, save(vitrine, "m.OBJ", text), "")
    assert (view.box(), view.area()) == (SQUARE_BOX, pytest.approx(4))
    assert view[0.5, -0.5] == view[-0.5, 0.5]


@pytest.mark.parametrize("turn", [1, -1])
def test_a_concave_polygon_with_a_bridged_hole(vitrine, turn):
    ring = [(-3, -3), (3, -3), (3, 3), (0, 2), (-3, 3), (-3, -3),
            (-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)][::turn]
    text = "".join(f"v {x} {y} 0\n" for x, y in ring) + "f " + " ".join(map(str, range(1, 12)))
    view = look(vitrine, save(vitrine, "m.obj", text))
    assert view[0, 0] == view[0, 2.7] == BLACK and view.area() == pytest.approx(29, abs=0.2)


@pytest.mark.parametrize("statement", ["map_Kd my skin.png", 'map_kd -s 1 1 1 -bm 2 "my skin.png"',
                                       "Kd 0 0 0\nTr 1\nmap_Kd C:\\Scans\\my skin.png  "])
def test_mtl_textures(vitrine, picture, statement):
    save(vitrine, "my look.mtl", f"\ufeffnewmtl skin\r\n{statement}\r\n")
    model = save(vitrine, "m.obj", MAPPED + "mtllib my look.mtl\n")
    assert look(vitrine, model).quarters() == QUARTERS


def test_mtl_colors_and_opacity(vitrine):
    save(vitrine, "a.mtl", "newmtl left\nKd 0.2 0.4 0.6\n")
    save(vitrine, "b.mtl", "newmtl right\nKd 1\nd 0.2\n")
    model = save(vitrine, "m.obj", "mtllib a.mtl b.mtl\n" + CORNERS
                 + "usemtl right\nf 1 2 3\nusemtl left\nf 1 3 4\n")
    view = look(vitrine, model)
    assert (view[-0.5, 0.5], view[0.5, -0.5]) == ((51, 102, 153), (51, 51, 51))


def test_mtl_cuts_out_by_the_alpha_of_the_color_map(vitrine):
    save(vitrine, "leaf.png", picture_bytes([[[*GREEN, 0]] * 8 + [[*GREEN, 255]] * 8]))
    model = save(vitrine, "m.obj", "mtllib m.mtl\n" + MAPPED)
    save(vitrine, "m.mtl", "newmtl skin\nmap_Kd leaf.png\nmap_d leaf.png\n")
    assert look(vitrine, model).quarters() == [[BLACK, GREEN]] * 2
    save(vitrine, "m.mtl", "newmtl skin\nmap_Kd leaf.png\nmap_d other.png\n")
    assert "other.png is left out" in load(model).messages


def test_a_height_map_is_not_taken_for_normals(vitrine):
    model = save(vitrine, "m.obj", "mtllib m.mtl\n" + MAPPED)
    colors = []
    for pixel in ([128, 128, 255], [60, 60, 60], [128, 30, 200]):
        save(vitrine, "bump.png", picture_bytes([[pixel]]))
        save(vitrine, "m.mtl", "newmtl skin\nmap_Bump bump.png\n")
        colors.append(look(vitrine, model, "")[0, 0])
    assert colors[0] == pytest.approx(colors[1], abs=1)
    assert colors[0] != pytest.approx(colors[2], abs=3)


def test_a_missing_mtl_is_reported_and_the_shape_shows(vitrine):
    model = save(vitrine, "m.obj", "mtllib lost.mtl\n" + MAPPED)
    assert "lost.mtl" in load(model).messages
    assert look(vitrine, model).box() == SQUARE_BOX


@pytest.mark.parametrize("color", ["0.2 0.4 1", "51 102 255"])
def test_obj_vertex_colors(vitrine, color):
    model = save(vitrine, "m.obj", CORNERS.replace("\n", f" {color}\n") + "f 1 2 3 4\n")
    assert look(vitrine, model)[0, 0] == (51, 102, 255)


def test_a_material_that_its_mtl_lacks_is_reported(vitrine):
    model = save(vitrine, "m.obj", "usemtl (null)\n" + MAPPED + "mtllib m.mtl\n")
    save(vitrine, "m.mtl", "newmtl skin\n")
    assert load(model).messages == ""
    save(vitrine, "m.mtl", "newmtl other\n")
    result = load(model)
    assert result.count("triangle") == 2 and '"skin" is not in its MTL' in result.messages


def test_obj_lines_and_points(vitrine):
    result = load(save(vitrine, "m.obj", CORNERS + "l 1 2 3\np 4\n"))
    assert (result.count("line"), result.count("point")) == (2, 1)
    assert load(save(vitrine, "m.obj", CORNERS)).count("point") == 4
    assert load(save(vitrine, "m.obj", CORNERS + "# End of File")).count("point") == 4


@pytest.mark.parametrize("slope, smooth", [(0.3, True), (0.5, False)])
@pytest.mark.parametrize("second", ["f 2 5 6 3", "f 3 6 5 2"], ids=["consistent", "flipped"])
def test_made_normals_keep_creases(vitrine, slope, smooth, second):
    roof = "".join(f"v {x} {y} {-slope * abs(x)}\n"
                   for x, y in [(-3, -1), (0, -1), (0, 1), (-3, 1), (3, -1), (3, 1)])
    model = save(vitrine, "m.obj", f"{roof}f 1 2 3 4\n{second}\n")
    view = look(vitrine, model, "rotation = 0 0 90")
    assert (view[0, -0.05] == pytest.approx(view[0, 0.05], abs=2)) == smooth
    assert (view[0, 0.05] == view[0, 2.9]) != smooth


def stl_text(triangles):
    return "".join("  SOLID a b\r\nfacet normal nan 0 0\r\nouter loop\r\n"
                   + "".join(f"vertex {x:e} {y} {z}\r\n" for x, y, z in triangle)
                   + "endloop endfacet\r\nendsolid\r\n" for triangle in triangles)


@pytest.mark.parametrize("content", [stl_text(TRIANGLES), stl_bytes(TRIANGLES, b"solid thing\n"),
                                     stl_bytes(TRIANGLES) + b"\0\0"],
                         ids=["text", "binary-named-solid", "padded"])
def test_stl(vitrine, content):
    view = look(vitrine, save(vitrine, "m.stl", content))
    assert (view.box(), view.area()) == (SQUARE_BOX, pytest.approx(4))


def test_triangles_past_the_count_of_an_stl_are_reported(vitrine):
    result = load(save(vitrine, "m.stl", stl_bytes(TRIANGLES[:1]) + stl_bytes(TRIANGLES)[-50:]))
    assert result.count("triangle") == 1 and "room for 2 triangles" in result.messages


def test_stl_colors(vitrine):
    content = stl_bytes(TRIANGLES, b"COLOR=\0\xff\0\xff", [31, 0x8000])
    view = look(vitrine, save(vitrine, "m.stl", content))
    assert (view[0.5, -0.5], view[-0.5, 0.5]) == (RED, GREEN)


def ply(form, *elements, comment=""):
    """An element is its name, its properties, their struct codes and its rows."""
    header, body = f"ply\r\nformat {form} 1.0\r\ncomment {comment}\r\n", b""
    for name, properties, codes, rows in elements:
        header += f"element {name} {len(rows)}\r\n"
        header += "".join(f"property {text}\r\n" for text in properties.split(", "))
        for row in rows:
            body += ((" ".join(map(str, row)) + "\r\n").encode() if form == "ascii"
                     else struct.pack((">" if "big" in form else "<") + codes, *row))
    return (header + "end_header\r\n").encode() + body


XYZ = ("vertex", "float x, float y, float z", "fff", SQUARE.tolist())
QUAD = ("face", "list uchar int vertex_indices", "Biiii", [[4, 0, 1, 2, 3]])


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_types_and_order(vitrine, form):
    vertices = ("vertex", "char y, double x, list uchar short junk, short z, ushort red, "
                "ushort green, ushort blue", "bdBhhHHH",
                [[int(y), 3 * x, 1, 7, 0, 0, 0, 65535] for x, y, _ in SQUARE.tolist()])
    model = save(vitrine, "m.ply", ply(form, QUAD, ("camera", "float x", "f", [[5]]), vertices))
    view = look(vitrine, model)
    assert (view.box(), view[0, 0]) == ((-3, -1, 3, 1), BLUE)


def test_ply_face_colors(vitrine):
    faces = ("face", "list uchar int vertex_index, uchar red, uchar green, uchar blue", "",
             [[3, 0, 1, 2, *RED], [3, 0, 2, 3, *GREEN]])
    view = look(vitrine, save(vitrine, "m.ply", ply("ascii", XYZ, faces)))
    assert (view[0.5, -0.5], view[-0.5, 0.5]) == (RED, GREEN)


def test_ply_strips(vitrine):
    strips = ("tristrips", "list int int vertex_indices", "", [[6, 2, -1, 0, 1, 3, 2]])
    assert look(vitrine, save(vitrine, "m.ply", ply("ascii", XYZ, strips))).area() == 4


def test_ply_texture(vitrine, picture):
    faces = ("face", "list uchar int vertex_indices, list uchar float texcoord", "",
             [[4, 0, 1, 2, 3, 8, 0, 0, 1, 0, 1, 1, 0, 1]])
    model = save(vitrine, "m.ply", ply("ascii", XYZ, faces, comment="TextureFile my skin.png"))
    assert look(vitrine, model).quarters() == QUARTERS


def colored_corners(kind, names, color):
    properties = XYZ[1] + "".join(f", {kind} {name}" for name in names.split())
    return ("vertex", properties, "", [[*row, *color] for row in XYZ[3]])


@pytest.mark.parametrize("form", ["obj", "ply"])
def test_a_scans_vertex_colors_do_not_darken_its_texture(vitrine, picture, form):
    faces = ("face", "list uchar int vertex_indices, list uchar float texcoord", "",
             [[4, 0, 1, 2, 3, 8, 0, 0, 1, 0, 1, 1, 0, 1]])
    save(vitrine, "m.ply", ply("ascii", colored_corners("uchar", "red green blue", [51] * 3), faces,
                               comment="TextureFile my skin.png"))
    save(vitrine, "m.mtl", "newmtl skin\nmap_Kd my skin.png\n")
    save(vitrine, "m.obj", "mtllib m.mtl\n"
         + MAPPED.replace(CORNERS, CORNERS.replace("\n", " 0.2 0.2 0.2\n")))
    assert look(vitrine, f"m.{form}").quarters() == QUARTERS
    picture.unlink()
    assert look(vitrine, f"m.{form}")[0, 0] == (51, 51, 51)


def test_ply_colors_of_8_bits_in_16(vitrine):
    vertices = colored_corners("ushort", "red green blue", (51, 102, 255))
    model = save(vitrine, "m.ply", ply("ascii", vertices, QUAD))
    assert look(vitrine, model)[0, 0] == (51, 102, 255)


def test_ply_rows_with_more_numbers_than_the_header_lists(vitrine):
    model = save(vitrine, "m.ply", ply("ascii", colored_corners("", "", (3, 3, 3))))
    assert look(vitrine, model, "point_size = 2").box() == (-1.1, -1.1, 1.1, 1.1)


def test_gaussian_splats_are_colored_points(vitrine):
    splats = colored_corners("float", "f_dc_0 f_dc_1 f_dc_2", (9, 0.3545, -9))
    model = save(vitrine, "m.ply", ply("ascii", splats))
    assert look(vitrine, model, "point_size = 10")[1, 1] == (255, 153, 0)
    assert "splats are shown as plain points" in load(model).messages


def test_a_point_cloud_without_normals_keeps_its_colors(vitrine):
    rows = [[x, 0, 0, 51, 102, 153] for x in (-2.05, "nan", 2.05)]
    cloud = ("vertex", "float x, float y, float z, uchar red, uchar green, uchar blue", "", rows)
    view = look(vitrine, save(vitrine, "m.ply", ply("ascii", cloud)), "point_size = 10")
    assert view[2, 0] == (51, 102, 153) and view.area() == pytest.approx(2)


def test_color_texture_and_wireframe_apply_to_a_model(vitrine, picture):
    model = save(vitrine, "m.obj", MAPPED)
    assert look(vitrine, model, "lighting = off\ncolor = #336699")[0, 0] == (51, 102, 153)
    assert look(vitrine, model, f"lighting = off\ntexture = {picture}").quarters() == QUARTERS
    config = vitrine.write("[object]\nmodel = m.obj\nwireframe = on\n")
    assert load(config).count("line") == 5


def test_a_typed_mesh_takes_a_texture_and_light(vitrine, picture):
    square = ("layout = xy uv\nprimitive = triangle_fan\n"
              "vertices = -1 -1 0 1  1 -1 1 1  1 1 1 0  -1 1 0 0\n")
    for draw in ("indexed", "arrays"):
        view = look(vitrine, None, f"{square}texture = {picture}\ndraw = {draw}")
        assert view.quarters() == QUARTERS
    assert look(vitrine, None, f"{square}lighting = on")[0, 0] not in (BLACK, WHITE)


def test_a_texture_needs_coordinates_and_its_file(vitrine, picture):
    save(vitrine, "m.stl", stl_bytes(TRIANGLES))
    result = load(vitrine.write(f"[object]\nmodel = m.stl\ntexture = {picture}"))
    assert result.status == 1 and "no texture coordinates" in result.messages
    result = load(vitrine.write("[object]\nshape = cube\ntexture = lost.png"))
    assert result.status == 1 and "vitrine.ini:3:" in result.messages
