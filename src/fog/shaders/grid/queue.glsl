// The blocks of the lattices that are worth tracing, as one pass asks for them and the next takes
// them.
//
// Blocks are listed by class, and each class holds scores half an octave above the one before.
// Whole classes are taken, best first, as far as the budget goes, and the last of them is faded out
// as it nears being dropped. So a picture with too much detail loses its faintest, evenly and
// gradually.
#ifndef BRUME_QUEUE_GLSL
#define BRUME_QUEUE_GLSL

#include "../base/kernel.glsl"

// The header starts with the size of the dispatch that takes the blocks.
const uint QUEUE_TOTAL = 3u;
const uint QUEUE_FIRST_COUNT = 4u;
const float CLASSES_PER_OCTAVE = 2.0;
// An entry is a block's x, y and lattice, and then where its score lies within its class.
const uint ENTRY_PLACE_BITS = 12u;
const uint ENTRY_LATTICE_SHIFT = 24u;
const uint ENTRY_FRACTION_SHIFT = 25u;
const float ENTRY_FRACTIONS = 128.0;

// By the first threads of a dispatch, before any block is asked for.
void empty_queue(uint thread) {
    if (thread < QUEUE_HEADER_WORDS) {
        brume_queue_out[thread] = uint(thread == 1u || thread == 2u);
    }
}

// `worth` is the block's score over its lattice's threshold.
void ask_for_block(uint lattice, uvec2 block, float worth, uint budget) {
    if (worth > 1.0) {
        float grade = min(CLASSES_PER_OCTAVE * log2(worth), float(QUEUE_CLASSES) - 0.001);
        uint place = atomicAdd(brume_queue_out[QUEUE_FIRST_COUNT + uint(grade)], 1u);
        uint earlier = atomicAdd(brume_queue_out[QUEUE_TOTAL], 1u);
        if (place < budget) {
            brume_queue_out[QUEUE_HEADER_WORDS + uint(grade) * budget + place] =
                block.x | block.y << ENTRY_PLACE_BITS | lattice << ENTRY_LATTICE_SHIFT |
                uint(fract(grade) * ENTRY_FRACTIONS) << ENTRY_FRACTION_SHIFT;
        }
        if (earlier < budget) {
            atomicAdd(brume_queue_out[0], 1u);
        }
    }
}

struct Errand {
    uint lattice;
    uvec2 block;
    float weight; // Of what it finds. 0: there is nothing to do.
};

// The `index`-th best block.
Errand take_block(uint index, uint budget) {
    const float FADE_CLASSES = 0.4;
    uint taken = 0u;
    uint address = 0u;
    float own_class = 0.0;
    float cut = 0.0; // The grade at which weights reach 0.
    [[unroll]] for (uint turn = 0u; turn < QUEUE_CLASSES; ++turn) {
        uint grade = QUEUE_CLASSES - 1u - turn;
        uint count = brume_queue[QUEUE_FIRST_COUNT + grade];
        if (taken <= budget && taken + count > budget) {
            cut = float(grade + 2u) - float(budget - taken) / float(count);
        } else if (taken <= index && index < taken + count && taken <= budget) {
            address = QUEUE_HEADER_WORDS + grade * budget + index - taken;
            own_class = float(grade);
        }
        taken += count;
    }
    uint entry = brume_queue[address];
    float grade = own_class + float(entry >> ENTRY_FRACTION_SHIFT) / ENTRY_FRACTIONS;
    return Errand(entry >> ENTRY_LATTICE_SHIFT & 1u,
                  uvec2(entry, entry >> ENTRY_PLACE_BITS) % (1u << ENTRY_PLACE_BITS),
                  address != 0u ? clamp((grade - cut) / FADE_CLASSES, 0.0, 1.0) : 0.0);
}

#endif
