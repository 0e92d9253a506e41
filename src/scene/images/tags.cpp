#include "scene/images/tags.hpp"

#include "scene/images/image.hpp"

#define CMS_NO_REGISTER_KEYWORD
#include <glm/gtc/type_ptr.hpp>
#include <lcms2.h>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

IccProfile open_profile(const std::string& bytes) {
    return {cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
            cmsCloseProfile};
}

bool is_rec709(const Chromaticities& chromaticities) {
    return std::ranges::equal(chromaticities, rec709,
                              [](float a, float b) { return std::abs(a - b) < 0.002F; });
}

bool is_srgb(const TransferCurve& curve) {
    return std::ranges::all_of(std::array{0.1F, 0.25F, 0.5F, 0.75F}, [&](float encoded) {
        return std::abs(curve(encoded) / linear_from_srgb(encoded) - 1) < 0.02F;
    });
}

// A profile's colorants are adapted to D50. With no record of the white that they came from, it is
// D65, as in every common RGB space but ProPhoto, whose primaries then differ a little.
std::optional<Chromaticities> chromaticities_of(cmsHPROFILE profile) {
    cmsCIEXYZ white{0.95047, 1, 1.08883};
    if (const auto* m =
            static_cast<const double*>(cmsReadTag(profile, cmsSigChromaticAdaptationTag))) {
        const cmsCIEXYZ& d50 = *cmsD50_XYZ();
        const glm::dvec3 source =
            glm::dvec3(d50.X, d50.Y, d50.Z) * glm::inverse(glm::make_mat3(m)); // It is by rows.
        white = {source.x, source.y, source.z};
    }
    Chromaticities result{};
    auto out = result.begin();
    const auto add = [&](const cmsCIEXYZ& color) {
        cmsCIExyY point;
        cmsXYZ2xyY(&point, &color);
        *out++ = static_cast<float>(point.x);
        *out++ = static_cast<float>(point.y);
    };
    for (const cmsTagSignature tag :
         {cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag}) {
        const auto* adapted = static_cast<const cmsCIEXYZ*>(cmsReadTag(profile, tag));
        cmsCIEXYZ primary;
        if (adapted == nullptr ||
            cmsAdaptToIlluminant(&primary, cmsD50_XYZ(), &white, adapted) == FALSE) {
            return std::nullopt;
        }
        add(primary);
    }
    add(white);
    return result;
}

std::string make_profile(const Chromaticities& xy, const TransferCurve& curve, bool is_grey) {
    std::array<cmsUInt16Number, 1024> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const float linear = curve(static_cast<float>(i) / (table.size() - 1));
        table[i] = static_cast<cmsUInt16Number>(std::lrint(65535 * linear));
    }
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> tone(
        cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data()), cmsFreeToneCurve);
    const std::array tones{tone.get(), tone.get(), tone.get()};
    const cmsCIExyY white{xy[6], xy[7], 1};
    const cmsCIExyYTRIPLE primaries{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
    const IccProfile profile(is_grey ? cmsCreateGrayProfile(&white, tone.get())
                                     : cmsCreateRGBProfile(&white, &primaries, tones.data()),
                             cmsCloseProfile);
    cmsUInt32Number size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == FALSE) {
        return {}; // The chromaticities span no colour space.
    }
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    return bytes;
}

} // namespace

TransferCurve gamma_curve(float gamma) {
    if (std::abs(gamma - 2.2F) < 0.05F) {
        return {};
    }
    return [gamma](float encoded) { return std::pow(encoded, gamma); };
}

void ImageTags::interpret_icc_profile() {
    const IccProfile profile = open_profile(icc_profile);
    if (!profile) {
        return;
    }
    const Chromaticities found = chromaticities_of(profile.get()).value_or(rec709);
    chromaticities = is_rec709(found) ? rec709 : found;
    const bool is_grey = cmsGetColorSpace(profile.get()) == cmsSigGrayData;
    curve = {};
    if (const auto* stored = static_cast<const cmsToneCurve*>(
            cmsReadTag(profile.get(), is_grey ? cmsSigGrayTRCTag : cmsSigGreenTRCTag))) {
        const TransferCurve own =
            [tone = std::shared_ptr<cmsToneCurve>(cmsDupToneCurve(stored), cmsFreeToneCurve)](
                float encoded) { return cmsEvalToneCurveFloat(tone.get(), encoded); };
        curve = is_srgb(own) ? TransferCurve() : own;
    }
}

std::string ImageTags::icc_profile_for(bool is_grey) const {
    const IccProfile stored = open_profile(icc_profile);
    if (stored && cmsGetColorSpace(stored.get()) == (is_grey ? cmsSigGrayData : cmsSigRgbData)) {
        return icc_profile;
    }
    if (!curve && (is_grey || is_rec709(chromaticities))) {
        return {};
    }
    return make_profile(chromaticities, curve ? curve : linear_from_srgb, is_grey);
}

} // namespace brume::scene
