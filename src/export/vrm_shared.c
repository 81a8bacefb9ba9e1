// What the writers of avatars and of their animations both need.
#include "asset/humanoid_bones.h"
#include "export/vrm.h"

#include <stdio.h>

bool odori_check_avatar_assets(Job *job, const odori_assets *assets) {
    if (!assets || assets->space != ODORI_SPACE_GLTF) {
        return odori_fail(job, ODORI_ERROR_ARGUMENT, "VRM needs assets in glTF space");
    }
    return odori_require_humanoid(job, assets->humanoid);
}

json_t *odori_vrm_extension(Document *document, json_t *owner, const char *name) {
    json_t *extension = odori_extension(document, owner, name);
    SET(document, extension, "specVersion", json_string("1.0"));
    return extension;
}

void odori_map_human_bone(Document *document, json_t *extension, int32_t slot, int32_t node) {
    SET(document, OBJECT(document, OBJECT(document, extension, "humanoid"), "humanBones"),
        odori_humanoid_vrm_name((odori_humanoid_bone)slot), json_pack("{si}", "node", node));
}

void odori_note_loss(Losses *losses, int32_t count, const char *what) {
    size_t used = strlen(losses->text);
    if (count > 0) {
        snprintf(losses->text + used, sizeof losses->text - used, "%s%s (%d)", used > 0 ? "; " : "",
                 what, count);
    }
}

void odori_report_losses(Job *job, const Losses *losses, const char *format_name) {
    if (losses->text[0] && !job->failed) {
        odori_warn_now(job, ODORI_WARNING_NOT_EXPORTED, "%s cannot hold: %s", format_name,
                       losses->text);
    }
}
