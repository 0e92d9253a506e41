// The instructions that read, write and measure images.
#include "web/wgsl/body.hpp"

namespace brume::wgsl {
namespace {

bool has_layers(Instruction image_type) {
    return image_type[5] != 0;
}

// The optional operands, which follow a mask in the order of its bits.
struct ImageOperands {
    ImageOperands(Instruction instruction, std::uint32_t at) {
        std::uint32_t mask = at < instruction.size() ? instruction[at] : 0;
        const auto next = [&](std::uint32_t bit) {
            const bool is_there = (mask & bit) != 0;
            mask &= ~bit;
            return is_there ? instruction[++at] : 0;
        };
        level = next(spv::ImageOperandsLodMask);
        offset = next(spv::ImageOperandsConstOffsetMask);
        sample = next(spv::ImageOperandsSampleMask);
        if (mask != 0) {
            refuse_unknown("image operands", mask);
        }
    }

    Id level;
    Id offset;
    Id sample;
};

} // namespace

Instruction Body::image_type(Id image) {
    return shader_.declaration(shader_[image].type);
}

// WGSL takes the layer apart, as an integer.
std::string Body::take_place(Id image, Id coordinates, bool is_sampled) {
    const Instruction type = image_type(image);
    if (has_layers(type)) {
        const std::string all = take_named(coordinates);
        return join(
            {all, ".xy, ", is_sampled ? "i32(round(" : "", all, is_sampled ? ".z))" : ".z"});
    }
    return take(coordinates) + (type[3] == spv::Dim2D ? ".xy" : ".xyz");
}

void Body::write_sample(Instruction instruction) {
    const spv::Op op = op_of(instruction);
    const Id image = instruction[3];
    const bool takes_more = op != spv::OpImageSampleExplicitLod;
    const ImageOperands optional(instruction, takes_more ? 6 : 5);
    std::string arguments = join({take(image), ", ", take(shader_[image].sampler), ", ",
                                  take_place(image, instruction[4], true)});
    const char* name = "textureSampleLevel(";
    if (op == spv::OpImageGather) {
        name = "textureGather(";
        arguments.insert(0, shader_[image].is_depth ? "" : take(instruction[5]) + ", ");
    } else if (takes_more) { // brume's shadow maps have one level.
        name =
            op == spv::OpImageDrefGather ? "textureGatherCompare(" : "textureSampleCompareLevel(";
        append_item(arguments, take(instruction[5]));
    } else {
        append_item(arguments, take(optional.level));
    }
    if (optional.offset != 0) {
        append_item(arguments, take(optional.offset));
    }
    define(instruction, join({name, arguments, ")"}));
}

void Body::write_image(Instruction instruction) {
    const spv::Op op = op_of(instruction);
    const Id image = instruction[op == spv::OpImageWrite ? 1 : 3];
    const auto define_as_result = [&](const std::string& expression) {
        define(instruction, join({shader_.type_name(instruction[1]), "(", expression, ")"}));
    };
    switch (op) {
    case spv::OpSampledImage:
    case spv::OpImage:
        shader_[instruction[2]] = shader_[image];
        shader_[instruction[2]].sampler = op == spv::OpImage ? 0 : instruction[4];
        break;
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageSampleDrefImplicitLod:
    case spv::OpImageSampleDrefExplicitLod:
    case spv::OpImageGather:
    case spv::OpImageDrefGather:
        write_sample(instruction);
        break;
    case spv::OpImageFetch:
    case spv::OpImageRead: {
        const ImageOperands optional(instruction, 5);
        const Id last = optional.level != 0 ? optional.level : optional.sample;
        define_as_result(
            join({"textureLoad(", take(image), ", ", take_place(image, instruction[4], false),
                  last != 0 ? ", " + take(last) : "", ")"}));
        break;
    }
    case spv::OpImageWrite:
        statement({"textureStore(", take(image), ", ", take_place(image, instruction[2], false),
                   ", ", take(instruction[3]), ");\n"});
        break;
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod: {
        const std::string size =
            join({"textureDimensions(", take(image),
                  instruction.size() > 4 ? ", " + take(instruction[4]) : "", ")"});
        define_as_result(has_layers(image_type(image))
                             ? join({"vec3(", size, ", textureNumLayers(", take(image), "))"})
                             : size);
        break;
    }
    case spv::OpImageQueryLevels:
        define_as_result(join({"textureNumLevels(", take(image), ")"}));
        break;
    case spv::OpImageQuerySamples:
        define_as_result(join({"textureNumSamples(", take(image), ")"}));
        break;
    default:
        refuse_unknown("instruction", op);
    }
}

} // namespace brume::wgsl
