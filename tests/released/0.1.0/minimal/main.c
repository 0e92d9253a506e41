/* Draws a wall of slats against the sun, with fog, and saves the picture.
 *
 *     minimal OUT.ppm [--no-fog]
 */
#include "renderer.h"

#include <brume/brume.h>
#include <string.h>

int main(int argc, char** argv) {
    const int has_fog = argc == 2;
    if (!has_fog && (argc != 3 || strcmp(argv[2], "--no-fog") != 0)) {
        fail("usage: minimal OUT.ppm [--no-fog]");
    }
    Renderer renderer = create_renderer((VkExtent2D){480, 270});
    create_fog(&renderer);

    VkCommandBuffer commands = begin_frame(&renderer);
    draw_surfaces(&renderer, commands);
    if (has_fog) {
        record_fog(&renderer, commands);
    }
    finish_frame(&renderer, commands, argv[1]);

    brume_destroy_context(renderer.fog);
    destroy_renderer(&renderer);
    return 0;
}
