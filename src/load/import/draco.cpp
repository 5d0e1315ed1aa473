#include "load/import/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <list>
#include <memory>
#include <new>
#include <vector>

extern "C" [[noreturn]] void memory_fail(void);

struct draco_decoder {
    std::unique_ptr<draco::PointCloud> points;
    std::vector<uint32_t> indices;
    std::list<std::vector<float>> attributes;
};

// The counts follow the header and the metadata. glTF prescribes version 2.2 for meshes.
static bool read_claim(draco::DecoderBuffer &buffer, draco_claim &claim)
{
    draco::DracoHeader header;
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.version_major != 2 || header.version_minor < 2 ||
        ((header.flags & METADATA_FLAG_MASK) &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)))
        return false;
    if (header.encoder_type == draco::POINT_CLOUD)
        return buffer.Decode(&claim.vertices);
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return draco::DecodeVarint(&claim.triangles, &buffer) &&
               draco::DecodeVarint(&claim.vertices, &buffer);
    uint8_t traversal;
    return buffer.Decode(&traversal) && draco::DecodeVarint(&claim.vertices, &buffer) &&
           draco::DecodeVarint(&claim.triangles, &buffer);
}

draco_claim draco_read_claim(const void *data, size_t size)
try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    draco_claim claim = {};
    return read_claim(buffer, claim) ? claim : draco_claim{};
} catch (const std::exception &) {
    return {};
}

static bool decode(draco_decoder &result, draco::DecoderBuffer &buffer)
{
    // For a triangle mesh, this gives the subclass that has the faces.
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok())
        return false;
    result.points = std::move(decoded).value();
    if (const auto *mesh = dynamic_cast<const draco::Mesh *>(result.points.get())) {
        result.indices.reserve(3 * size_t{mesh->num_faces()});
        for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
            for (draco::PointIndex corner : mesh->face(face))
                result.indices.push_back(corner.value());
    }
    return true;
}

draco_decoder *draco_create(const void *data, size_t size, draco_mesh *mesh)
try {
    auto decoder = std::make_unique<draco_decoder>();
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    if (!decode(*decoder, buffer))
        return nullptr;
    mesh->vertex_count = decoder->points->num_points();
    mesh->index_count = static_cast<uint32_t>(decoder->indices.size());
    mesh->indices = decoder->indices.empty() ? nullptr : decoder->indices.data();
    return decoder.release();
} catch (const std::bad_alloc &) {
    memory_fail();
} catch (const std::exception &) {
    return nullptr;
}

void draco_destroy(draco_decoder *decoder)
{
    delete decoder;
}

// Draco scales whole numbers if its own flag says so, but in glTF the accessor decides.
draco_attribute draco_read_attribute(draco_decoder *decoder, uint32_t id)
try {
    int32_t number = decoder->points->GetAttributeIdByUniqueId(id);
    if (number < 0)
        return {};
    draco::PointAttribute *attribute = decoder->points->attribute(number);
    attribute->set_normalized(false);
    uint32_t count = decoder->points->num_points(), width = attribute->num_components();
    if (width < 1 || width > 4 ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < count))
        return {};
    float *values = decoder->attributes.emplace_back(size_t{count} * width + 1).data();
    for (uint32_t i = 0; i < count; i++) {
        draco::AttributeValueIndex index = attribute->mapped_index(draco::PointIndex(i));
        if (index.value() >= attribute->size() ||
            !attribute->ConvertValue(index, values + size_t{i} * width))
            return {};
    }
    return {width, values};
} catch (const std::exception &) {
    memory_fail();
}
