// Who made the avatar, and what its licence permits.
#include "base/text.h"
#include "export/vrm.h"

// The word for the wider of two permissions, or the narrower, or neither.
static const char *choose(uint32_t allow, uint32_t narrow, const char *const words[3]) {
    return words[allow & narrow << 1 ? 2 : allow & narrow ? 1 : 0];
}

static bool is_text(const char *text) {
    return text && text[strspn(text, " \t\r\n")] && odori_utf8_is_valid(text, strlen(text));
}

// PNG states its width and then its height, in four bytes each.
static bool is_square_png(odori_bytes file) {
    return file.size > 24 && memcmp(file.data, "\x89PNG", 4) == 0 &&
           memcmp(file.data + 16, file.data + 20, 4) == 0;
}

bool odori_check_vrm_meta(Job *job, const odori_vrm_options *options) {
    const char *fault = !is_text(options->author) ? "a VRM needs its author's name, in UTF-8"
                        : options->license_url && !is_text(options->license_url)
                            ? "the licence's URL must be UTF-8 and not empty"
                        : options->thumbnail.data && !is_square_png(options->thumbnail)
                            ? "a VRM's thumbnail must be a square PNG"
                            : NULL;
    return !fault || odori_fail(job, ODORI_ERROR_ARGUMENT, "%s", fault);
}

json_t *odori_vrm_meta(Document *document, const odori_assets *assets,
                       const odori_vrm_options *options) {
    static const char *const wearers[] = {"onlyAuthor", "onlySeparatelyLicensedPerson", "everyone"};
    static const char *const uses[] = {"personalNonProfit", "personalProfit", "corporation"};
    static const char *const changes[] = {"prohibited", "allowModification",
                                          "allowModificationRedistribution"};
    const odori_model *model = assets->model;
    uint32_t allow = options->allow;
    json_t *meta =
        json_pack("{ss s[s] ss ss ss ss ss sb sb sb sb sb}", "name",
                  is_text(model->name) ? model->name : assets->names->model, "authors",
                  options->author, "licenseUrl", "https://vrm.dev/licenses/1.0/",
                  "avatarPermission", choose(allow, ODORI_VRM_ALLOW_LICENSED, wearers),
                  "commercialUsage", choose(allow, ODORI_VRM_ALLOW_PERSONAL_PROFIT, uses),
                  "modification", choose(allow, ODORI_VRM_ALLOW_MODIFICATION, changes),
                  "creditNotation", allow & ODORI_VRM_ALLOW_NO_CREDIT ? "unnecessary" : "required",
                  "allowRedistribution", (allow & ODORI_VRM_ALLOW_REDISTRIBUTION) != 0,
                  "allowExcessivelyViolentUsage", (allow & ODORI_VRM_ALLOW_VIOLENT) != 0,
                  "allowExcessivelySexualUsage", (allow & ODORI_VRM_ALLOW_SEXUAL) != 0,
                  "allowPoliticalOrReligiousUsage", (allow & ODORI_VRM_ALLOW_POLITICAL) != 0,
                  "allowAntisocialOrHateUsage", (allow & ODORI_VRM_ALLOW_ANTISOCIAL) != 0);
    if (options->license_url) {
        SET(document, meta, "otherLicenseUrl", json_string(options->license_url));
    }
    // The model's own terms travel with it.
    const char *terms = is_text(model->comment) ? model->comment : model->english_comment;
    if (is_text(terms)) {
        SET(document, meta, "copyrightInformation", json_string(terms));
    }
    if (options->thumbnail.data) {
        int32_t view =
            odori_add_view(document, options->thumbnail.data, options->thumbnail.size, 0);
        json_t *image =
            json_pack("{sssiss}", "name", "thumbnail", "bufferView", view, "mimeType", "image/png");
        SET(document, meta, "thumbnailImage",
            json_integer(odori_add_item(document, "images", image)));
    }
    return meta;
}
