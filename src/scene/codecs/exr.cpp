#include "scene/codecs/codecs.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <stdexcept>

namespace brume::scene {
namespace {

using Names = std::vector<std::string>;

Imf::FrameBuffer frame_buffer(const Image& image, const Names& names, const Imath::Box2i& window) {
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
Names picture_channels(const Imf::ChannelList& channels) {
    Names all;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        all.emplace_back(channel.name());
    }
    Names layers{""};
    for (const std::string& name : all) {
        if (name.ends_with(".R")) {
            layers.push_back(name.substr(0, name.size() - 1));
        }
    }
    const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
    for (const std::string& layer : layers) {
        Names names;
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

} // namespace

Image decode_exr(std::string_view bytes) {
    // OpenEXR allocates by the header's sizes as it opens a file.
    static const bool limited = [] {
        Imf::Header::setMaxImageSize(max_image_side, max_image_side);
        Imf::Header::setMaxTileSize(max_image_side, max_image_side);
        return true;
    }();
    static_cast<void>(limited);

    Imf::StdISStream stream;
    stream.str(std::string(bytes));
    Imf::InputFile file(stream);
    const Imath::Box2i window = file.header().dataWindow();
    const Names names = picture_channels(file.header().channels());
    Image image = make_image(window.size().x + 1, window.size().y + 1,
                             static_cast<std::uint32_t>(names.size()), SampleType::float32);
    file.setFrameBuffer(frame_buffer(image, names, window));
    file.readPixels(window.min.y, window.max.y);
    return image;
}

std::string encode_exr(const Image& image) {
    Names names = image.channels >= 3 ? Names{"R", "G", "B", "A"} : Names{"Y", "A"};
    names.resize(image.channels);
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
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
