/* write_kernels FOLDER [PACK] writes the SPIR-V of every kernel that a WebGPU device would be
 * given, or with a pack, of every kernel in that. It is also the proof that plan.h is C99. */
#include <brume/plan.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef VULKAN_CORE_H_
#error "plan.h must not need Vulkan"
#endif

static const char* folder;
static brume_error error;

static void must(int holds, const char* problem) {
    if (!holds) {
        fprintf(stderr, "write_kernels: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static void write_module(const char* name, const char* stage, const uint32_t* words, size_t count) {
    static int number;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%d%s.spv", folder, name, number++, stage);
    FILE* file = fopen(path, "wb");
    must(file != NULL && fwrite(words, 4, count, file) == count && fclose(file) == 0, path);
}

static void write_all(brume_kernel_list list) {
    for (uint32_t i = 0; i < list.count; ++i) {
        brume_kernel* kernel = list.kernels[i];
        if (kernel->user == NULL) { /* Views share some. */
            const int draws = kernel->vertex_spirv != NULL;
            write_module(kernel->name, draws ? ".frag" : "", kernel->spirv,
                         kernel->spirv_word_count);
            if (draws) {
                write_module(kernel->name, ".vert", kernel->vertex_spirv,
                             kernel->vertex_spirv_word_count);
            }
            kernel->user = &folder;
        }
    }
}

static void write_pack(const brume_planner* planner, const char* path) {
    static char bytes[1 << 24];
    FILE* file = fopen(path, "rb");
    must(file != NULL, path);
    const size_t byte_count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    brume_pack* pack = NULL;
    must(brume_load_pack(planner, bytes, byte_count, &pack, &error) == BRUME_SUCCESS,
         error.message);
    write_all(brume_get_pack_kernels(pack));
    brume_unload_pack(pack);
}

static void write_views(brume_planner* planner) {
    for (int i = 0; i < 11; ++i) {
        brume_view_desc desc = brume_default_view_desc();
        desc.max_extent = (brume_extent){1920, 1080};
        desc.method = (brume_method)(i % 3);
        desc.quality = (brume_quality)(i / 3 % 3);
        desc.output = i / 3 == 0 ? BRUME_OUTPUT_FOG_IMAGE : BRUME_OUTPUT_COMPOSITE;
        desc.target_format = i / 3 == 2 ? BRUME_FORMAT_RGBA32F : BRUME_FORMAT_RGBA16F;
        desc.depth_samples = 4;
        desc.temporal = i == 3;
        if (i >= 9) {
            desc.output = BRUME_OUTPUT_DRAW;
            desc.depth_samples = i == 9 ? 4 : 1;
            desc.lookup_texture = BRUME_LOOKUP_TEXTURE_OWN;
        }
        brume_planner_view* view = NULL;
        must(brume_create_planner_view(planner, &desc, &view, &error) == BRUME_SUCCESS,
             error.message);
        write_all(brume_get_view_kernels(view));
        write_all(brume_get_view_draw_kernels(view));
        brume_destroy_planner_view(view);
    }
}

int main(int count, char** arguments) {
    must(count == 2 || count == 3, "give a folder, and perhaps a pack");
    folder = arguments[1];
    brume_planner_desc desc = brume_default_planner_desc();
    desc.features |= BRUME_FEATURE_REFERENCE | BRUME_FEATURE_INSPECT | BRUME_FEATURE_SELF_SHADOW |
                     BRUME_FEATURE_COOKIES | BRUME_FEATURE_SHAPED_AMBIENT |
                     BRUME_FEATURE_MULTIPLE_SCATTERING | BRUME_FEATURE_TINT |
                     BRUME_FEATURE_DISTANCE | BRUME_FEATURE_AREA_LIGHTS;
    desc.tables.depth_2d = 3;
    desc.tables.color_array = 1;
    brume_planner* planner = NULL;
    must(brume_create_planner(&desc, &planner, &error) == BRUME_SUCCESS, error.message);
    if (count == 3) {
        write_pack(planner, arguments[2]);
    } else {
        write_all(brume_get_planner_kernels(planner));
        write_views(planner);
    }
    brume_destroy_planner(planner);
    return EXIT_SUCCESS;
}
