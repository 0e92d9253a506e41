#pragma once

#include <map>
#include <vector>

namespace brume::scene {

// Keeps the order of equal keys. std::stable_sort of libstdc++ 12 warns under clang 19.
template <typename Item, typename KeyOf>
void sort_by(std::vector<Item>& items, KeyOf key_of) {
    std::multimap<double, Item> sorted;
    for (Item& item : items) {
        const double key = key_of(item);
        sorted.emplace(key, std::move(item));
    }
    items.clear();
    for (auto& [key, item] : sorted) {
        items.push_back(std::move(item));
    }
}

} // namespace brume::scene
