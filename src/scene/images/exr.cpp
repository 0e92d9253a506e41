#include "scene/images/codecs.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace brume::scene {

struct ExrHeader {
    Imf::Header attributes;
};

namespace {

using ChannelNames = std::vector<std::string>;

Imf::FrameBuffer frame_buffer(const Image& image, const ChannelNames& names,
                              const Imath::Box2i& window) {
    Imf::FrameBuffer buffer;
    const std::size_t pixel_bytes = sizeof(float) * image.channels;
    for (std::size_t channel = 0; channel < names.size(); ++channel) {
        buffer.insert(names[channel],
                      Imf::Slice::Make(Imf::FLOAT, &image.samples<float>()[channel], window,
                                       pixel_bytes, pixel_bytes * image.width));
    }
    return buffer;
}

// The first layer's RGB, else Y, else the only channel; and alpha beside them, if there is one.
ChannelNames picture_channels(const Imf::ChannelList& channels) {
    ChannelNames all;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        all.emplace_back(channel.name());
    }
    ChannelNames layers{""};
    for (const std::string& name : all) {
        if (name.ends_with(".R")) {
            layers.push_back(name.substr(0, name.size() - 1));
        }
    }
    const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
    for (const std::string& layer : layers) {
        ChannelNames names;
        if (has(layer + "R") && has(layer + "G")) {
            names = {layer + "R", layer + "G", layer + "B"};
        } else if (has(layer + "Y") && !has(layer + "RY")) {
            names = {layer + "Y"};
        } else {
            continue;
        }
        if (has(layer + "A")) {
            names.push_back(layer + "A");
        }
        return names;
    }
    if (all.size() != 1) {
        throw std::runtime_error("it has no R, G and B channels, and is not a grey image");
    }
    return all;
}

// The pixels of `data` that lie in `display`, with `outside` round them.
Image reframed(const Image& image, const Imath::Box2i& data, const Imath::Box2i& display,
               float outside) {
    Image framed =
        make_image(display.size().x + 1, display.size().y + 1, image.channels, image.type);
    std::ranges::fill(framed.samples<float>(), outside);
    const int left = std::max(data.min.x, display.min.x);
    const int right = std::min(data.max.x, display.max.x);
    const int bottom = std::min(data.max.y, display.max.y);
    for (int y = std::max(data.min.y, display.min.y); left <= right && y <= bottom; ++y) {
        const auto start = [&](const Imath::Box2i& window, std::size_t width) {
            return (width * (y - window.min.y) + (left - window.min.x)) * image.channels;
        };
        std::copy_n(&image.samples<float>()[start(data, image.width)],
                    (right - left + 1) * image.channels,
                    &framed.samples<float>()[start(display, framed.width)]);
    }
    return framed;
}

Imf::IStream& filled(Imf::StdISStream& stream, std::string_view bytes) {
    // OpenEXR allocates by the header's sizes as it opens a file.
    static const bool limited = [] {
        Imf::Header::setMaxImageSize(max_image_side, max_image_side);
        Imf::Header::setMaxTileSize(max_image_side, max_image_side);
        return true;
    }();
    static_cast<void>(limited);
    stream.str(std::string(bytes));
    return stream;
}

// Whether an attribute still holds for one layer of the picture in a new file of scan lines.
bool describes_picture(const std::string& name) {
    static const std::set<std::string> of_storage{"BlenderMultiChannel",
                                                  "channels",
                                                  "chunkCount",
                                                  "compression",
                                                  "dwaCompressionLevel",
                                                  "idManifest",
                                                  "lineOrder",
                                                  "multiView",
                                                  "name",
                                                  "preview",
                                                  "tiles",
                                                  "type",
                                                  "version"};
    return !of_storage.contains(name) && !name.starts_with("cryptomatte/");
}

Imf::Header header_for(const Image& image, const ImageTags& tags) {
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height),
                       static_cast<float>(tags.pixel_aspect));
    if (const Chromaticities& xy = tags.chromaticities; xy != rec709) {
        Imf::addChromaticities(header,
                               {{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}});
    }
    if (!tags.exr_header) {
        return header;
    }
    const Imath::V2i last = header.dataWindow().max;
    const Imf::Header& stored = tags.exr_header->attributes;
    for (auto attribute = stored.begin(); attribute != stored.end(); ++attribute) {
        if (describes_picture(attribute.name())) {
            header.insert(attribute.name(), attribute.attribute());
        }
    }
    const PixelRect frame = tags.frame.value_or(PixelRect());
    const Imath::V2i first = header.displayWindow().min - Imath::V2i(frame.x, frame.y);
    header.dataWindow() = {first, first + last};
    return header;
}

} // namespace

struct ExrFile::Parts {
    explicit Parts(std::string_view bytes) : file(filled(stream, bytes)) {}

    Imf::StdISStream stream;
    Imf::MultiPartInputFile file;
    Imath::Box2i window = file.header(0).displayWindow();
};

ExrFile::ExrFile(std::string_view bytes, Window window) : parts_(std::make_shared<Parts>(bytes)) {
    for (int part = 0; window == Window::with_overscan && part < parts_->file.parts(); ++part) {
        parts_->window.extendBy(parts_->file.header(part).dataWindow());
    }
}

ImageTags ExrFile::tags() const {
    const Imf::Header& header = parts_->file.header(0);
    ImageTags tags{.pixel_aspect = header.pixelAspectRatio(),
                   .exr_header = std::make_shared<ExrHeader>(ExrHeader{header})};
    if (Imf::hasChromaticities(header)) {
        const auto& [red, green, blue, white] = Imf::chromaticities(header);
        tags.chromaticities = {red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y};
    }
    if (const Imath::Box2i& display = header.displayWindow(); display != parts_->window) {
        const Imath::V2i corner = display.min - parts_->window.min;
        tags.frame = {corner.x, corner.y, display.size().x + 1, display.size().y + 1};
    }
    return tags;
}

std::vector<ExrFile::Channel> ExrFile::channels() const {
    std::vector<Channel> all;
    for (int part = 0; part < parts_->file.parts(); ++part) {
        const Imf::Header& header = parts_->file.header(part);
        const Imf::ChannelList& list = header.channels();
        for (auto channel = list.begin(); channel != list.end(); ++channel) {
            all.push_back({part, parts_->file.parts() > 1 ? header.name() : "", channel.name()});
        }
    }
    return all;
}

Image ExrFile::read(int part, const ChannelNames& names, float outside) {
    const Imf::Header& header = parts_->file.header(part);
    if (header.hasType() && Imf::isDeepData(header.type())) {
        throw std::runtime_error("it is a deep image; flatten it first");
    }
    const Imath::Box2i window = header.dataWindow();
    Image image = make_image(window.size().x + 1, window.size().y + 1,
                             static_cast<std::uint32_t>(names.size()), SampleType::float32);
    Imf::InputPart input(parts_->file, part);
    input.setFrameBuffer(frame_buffer(image, names, window));
    input.readPixels(window.min.y, window.max.y);
    if (window != parts_->window) {
        return reframed(image, window, parts_->window, outside);
    }
    return image;
}

Image ExrFile::read_picture(Decode part) {
    const ChannelNames names = picture_channels(parts_->file.header(0).channels());
    return part == Decode::all
               ? read(0, names, 0)
               : start_image(size()[0], size()[1], static_cast<std::uint32_t>(names.size()),
                             SampleType::float32, part);
}

std::array<std::uint32_t, 2> ExrFile::size() const {
    const Imath::V2i last = parts_->window.size();
    return {static_cast<std::uint32_t>(last.x) + 1, static_cast<std::uint32_t>(last.y) + 1};
}

Image decode_exr(std::string_view bytes, Decode part) {
    return ExrFile(bytes).read_picture(part);
}

std::string encode_exr(const Image& image, const ImageTags& tags) {
    ChannelNames names =
        image.channels >= 3 ? ChannelNames{"R", "G", "B", "A"} : ChannelNames{"Y", "A"};
    names.resize(image.channels);
    Imf::Header header = header_for(image, tags);
    for (const std::string& name : names) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    }
    Imf::StdOSStream stream;
    {
        // The file is complete only once this has been destroyed.
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(frame_buffer(image, names, header.dataWindow()));
        file.writePixels(static_cast<int>(image.height));
    }
    return stream.str();
}

} // namespace brume::scene
