// Checks on the host's values, and the refusals that name them, for both libraries.
#pragma once

#include <brume/common.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <new>
#include <string>
#include <string_view>

namespace brume {

// No length or colour may be larger, so that their squares and products stay finite.
inline constexpr float max_magnitude = 1e12F;

brume_error make_error(brume_result result, std::string_view field, std::int32_t index,
                       std::string_view reason) noexcept;

class Refusal : public std::exception {
public:
    explicit Refusal(const brume_error& error) : error_(error) {}
    [[nodiscard]] const char* what() const noexcept override { return error_.message; }
    [[nodiscard]] const brume_error& error() const { return error_; }

private:
    brume_error error_;
};

// For a refusal that is about no one member.
[[noreturn]] void refuse(brume_result result, std::string_view reason);

// Runs the work of an entry point, which no exception may pass. `error` may be null.
template <typename Work>
brume_result guarded(brume_error* error, const Work& work) noexcept {
    brume_error failure{};
    try {
        work();
        return BRUME_SUCCESS;
    } catch (const Refusal& refusal) {
        failure = refusal.error();
    } catch (const std::bad_alloc&) {
        failure = make_error(BRUME_ERROR_OUT_OF_MEMORY, "", -1, "out of memory");
    } catch (const std::exception& other) { // The system's, such as a path that it cannot spell.
        failure = make_error(BRUME_ERROR_INVALID_ARGUMENT, "", -1, other.what());
    }
    if (error != nullptr) {
        *error = failure;
    }
    return failure.result;
}

// For brume_init_ functions. The host's struct may be an older, shorter one or a newer, longer one.
// Only its size tells, so a new member must start at or past the old size, never in the padding at
// the old end.
template <typename T>
void fill_sized(T* target, std::size_t size, T value) {
    value.struct_size = static_cast<std::uint32_t>(size);
    std::memset(static_cast<void*>(target), 0, size);
    std::memcpy(target, &value, std::min(size, sizeof value));
}

std::string to_text(double value);

// Checks the members of one struct. `path` names it, and is empty for a call's own argument.
class ArgumentChecker {
public:
    explicit ArgumentChecker(std::string_view path, std::int32_t index = -1)
        : path_(path), index_(index) {}

    [[noreturn]] void refuse(std::string_view member, std::string_view reason,
                             brume_result result = BRUME_ERROR_INVALID_ARGUMENT) const;

    void require(bool holds, std::string_view member, std::string_view reason) const {
        if (!holds) {
            refuse(member, reason);
        }
    }

    template <typename T>
    T within(std::string_view member, T value, std::type_identity_t<T> least,
             std::type_identity_t<T> most) const {
        if (!(value >= least && value <= most)) {
            refuse_range(member, static_cast<double>(value), static_cast<double>(least),
                         static_cast<double>(most));
        }
        return value;
    }

    float number(std::string_view member, float value) const {
        return within(member, value, -max_magnitude, max_magnitude);
    }

    float not_negative(std::string_view member, float value) const {
        return within(member, value, 0, max_magnitude);
    }

    float positive(std::string_view member, float value) const {
        if (!(value > 0)) {
            refuse(member, "must be above 0, not " + to_text(value));
        }
        return number(member, value);
    }

    // A count that is too large, not wrong in itself.
    void limit(std::string_view member, std::uint64_t count, std::uint64_t most) const;

    // Element `index` of the host's array of a sized struct. Members that an older host does not
    // know of keep their defaults; those of a newer host are left unread.
    template <typename T>
    T sized(const T* array, void (*initialise)(T*, std::size_t), std::size_t index = 0) const {
        require(array != nullptr, "", "must not be null");
        const std::size_t size = array->struct_size;
        const std::byte* element = reinterpret_cast<const std::byte*>(array) + index * size;
        T value;
        if (size < sizeof value) {
            initialise(&value, sizeof value);
            std::memcpy(&value, element, size);
        } else {
            std::memcpy(&value, element, sizeof value);
        }
        require(size > sizeof value.struct_size && size <= max_struct_size && size % 4 == 0 &&
                    value.struct_size == size,
                "struct_size", "is wrong: start the struct from its brume_default_ function");
        return value;
    }

private:
    static constexpr std::size_t max_struct_size = 4096;

    [[noreturn]] void refuse_range(std::string_view member, double value, double least,
                                   double most) const;

    std::string_view path_;
    std::int32_t index_;
};

template <typename T>
T& required(T* pointer, const char* name) {
    ArgumentChecker(name).require(pointer != nullptr, "", "must not be null");
    return *pointer;
}

} // namespace brume
