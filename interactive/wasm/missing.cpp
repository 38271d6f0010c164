// The compiled parts of fmt and Highway that lib/ calls. Debian has them only for the host.

#include <fmt/format-inl.h>
#include <hwy/aligned_allocator.h>
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <new>

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);

}  // namespace fmt::detail

namespace hwy {

constexpr std::align_val_t alignment{HWY_ALIGNMENT};

void* AllocateAlignedBytes(size_t size, AllocPtr, void*) { return ::operator new(size, alignment); }
void FreeAlignedBytes(const void* bytes, FreePtr, void*) {
  ::operator delete(const_cast<void*>(bytes), alignment);
}

Sorter::Sorter() = default;
void Sorter::Delete() {}
void Sorter::operator()(double* keys, size_t count, SortAscending) const { std::sort(keys, keys + count); }

}  // namespace hwy
