#include "mixwell/simd/matrix.h"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <new>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mixwell/simd/matrix.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "mixwell/simd/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixwell::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;

constexpr size_t lanes = hn::MaxLanes(hn::CappedTag<double, 8>{});
// A tile of C stays in registers: 24 of AVX-512's 32, or 12 of AVX2's 16.
constexpr size_t tile_columns = 6;
constexpr size_t tile_rows = (lanes == 8 ? 4 : 2) * lanes;
// A packed block of A stays in the second-level cache.
constexpr size_t block_rows = 192;
constexpr size_t block_depth = 256;
constexpr size_t partial_sums = 16;

/// The top left corners of a product.
struct Corner {
  double* c;
  const double* a;
  const double* b;
  size_t c_stride, a_stride, b_stride, depth;
};

/// Every element takes its terms in order of depth, so the size of a tile does not show in the result.
template <size_t Rows, size_t Columns>
HWY_INLINE void add_tile(const Corner& at) {
  constexpr size_t width = std::min(Rows, lanes);
  constexpr size_t vectors = Rows / width;
  const hn::CappedTag<double, width> d;
  hn::Vec<decltype(d)> sums[Columns * vectors];
  const auto place = [&](size_t n) { return at.c + n / vectors * at.c_stride + n % vectors * width; };
#pragma GCC unroll 24
  for (size_t n = 0; n < Columns * vectors; ++n) sums[n] = hn::LoadU(d, place(n));
  for (size_t k = 0; k < at.depth; ++k) {
#pragma GCC unroll 24
    for (size_t n = 0; n < Columns * vectors; ++n) {
      sums[n] = hn::MulAdd(hn::LoadU(d, at.a + k * at.a_stride + n % vectors * width),
                           hn::Set(d, at.b[k + n / vectors * at.b_stride]), sums[n]);
    }
  }
#pragma GCC unroll 24
  for (size_t n = 0; n < Columns * vectors; ++n) hn::StoreU(sums[n], d, place(n));
}

/// Covers the rows with ever lower tiles, so that nothing past them is touched.
template <size_t Rows, size_t Columns>
HWY_INLINE void add_tiles(Corner at, size_t rows) {
  for (; rows >= Rows; rows -= Rows, at.c += Rows, at.a += Rows) add_tile<Rows, Columns>(at);
  if constexpr (Rows > 1) {
    if (rows > 0) add_tiles<Rows / 2, Columns>(at, rows);
  }
}

template <size_t Rows, size_t Columns>
HWY_NOINLINE void add_strips(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b,
                             size_t first) {
  for (size_t j = first; j + Columns <= c.columns; j += Columns) {
    add_tiles<Rows, Columns>(
        {c.data + j * c.stride, a.data, b.data + j * b.stride, c.stride, a.stride, b.stride, a.columns},
        c.rows);
  }
}

HWY_INLINE void add_unpacked(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b) {
  if (c.columns == 1) return add_strips<8 * lanes, 1>(c, a, b, 0);
  const size_t rest = c.columns % tile_columns;
  if (c.columns >= tile_columns) add_strips<tile_rows, tile_columns>(c, a, b, 0);
  if (rest >= 2) add_strips<4 * lanes, 2>(c, a, b, c.columns - rest);
  if (rest % 2 == 1) add_strips<8 * lanes, 1>(c, a, b, c.columns - 1);
}

/// C is a whole number of tiles, and A fits `packed`.
void add_block(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b, double* packed) {
  const size_t depth = a.columns;
  for (size_t k = 0; k < depth; ++k) {
    for (size_t i = 0; i < c.rows; i += tile_rows) {
      hwy::CopyBytes<tile_rows * sizeof(double)>(a.data + i + k * a.stride,
                                                 packed + i * depth + k * tile_rows);
    }
  }
  for (size_t j = 0; j < c.columns; j += tile_columns) {
    const size_t next = std::min(j + tile_columns, c.columns - tile_columns);
    for (size_t i = 0; i < c.rows; i += tile_rows) {
      for (size_t n = 0; n < tile_columns; ++n) {
        for (size_t m = 0; m < tile_rows; m += 8) hwy::Prefetch(c.data + i + m + (next + n) * c.stride);
      }
      add_tile<tile_rows, tile_columns>({c.data + i + j * c.stride, packed + i * depth, b.data + j * b.stride,
                                         c.stride, tile_rows, b.stride, depth});
    }
  }
}

HWY_NOINLINE void add_packed(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b) {
  thread_local const auto packed = hwy::AllocateAligned<double>(block_rows * block_depth);
  if (!packed) throw std::bad_alloc();
  const size_t rows = c.rows - c.rows % tile_rows;
  const size_t columns = c.columns - c.columns % tile_columns;
  for (size_t k = 0; k < a.columns; k += block_depth) {
    const size_t depth = std::min(block_depth, a.columns - k);
    for (size_t i = 0; i < rows; i += block_rows) {
      const size_t height = std::min(block_rows, rows - i);
      const ConstMatrixView block{a.data + i + k * a.stride, height, depth, a.stride};
      add_block({c.data + i, height, columns, c.stride}, block, {b.data + k, depth, columns, b.stride},
                packed.get());
      if (columns == c.columns) continue;
      add_unpacked({c.data + i + columns * c.stride, height, c.columns - columns, c.stride}, block,
                   {b.data + k + columns * b.stride, depth, c.columns - columns, b.stride});
    }
    if (rows == c.rows) continue;
    add_unpacked({c.data + rows, c.rows - rows, c.columns, c.stride},
                 {a.data + rows + k * a.stride, c.rows - rows, depth, a.stride},
                 {b.data + k, depth, c.columns, b.stride});
  }
}

/// A few columns of A at a time, as the prefetcher can follow only so many through memory.
HWY_NOINLINE void add_streamed(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b) {
  constexpr size_t streams = 8;
  for (size_t k = 0; k < a.columns; k += streams) {
    const size_t depth = std::min(streams, a.columns - k);
    add_unpacked(c, {a.data + k * a.stride, a.rows, depth, a.stride},
                 {b.data + k, depth, b.columns, b.stride});
  }
}

/// Adds the dot products of a contiguous row of A with `Columns` columns of B.
template <size_t Columns>
HWY_INLINE void add_dots(const Corner& at) {
  constexpr size_t vectors = partial_sums / lanes;
  const hn::CappedTag<double, lanes> d;
  hn::Vec<decltype(d)> sums[Columns * vectors];
#pragma GCC unroll 16
  for (size_t n = 0; n < Columns * vectors; ++n) sums[n] = hn::Zero(d);
  const size_t whole = at.depth - at.depth % partial_sums;
  for (size_t k = 0; k < whole; k += partial_sums) {
#pragma GCC unroll 16
    for (size_t n = 0; n < Columns * vectors; ++n) {
      const size_t i = k + n % vectors * lanes;
      sums[n] =
          hn::MulAdd(hn::LoadU(d, at.a + i), hn::LoadU(d, at.b + i + n / vectors * at.b_stride), sums[n]);
    }
  }
#pragma GCC unroll 4
  for (size_t j = 0; j < Columns; ++j) {
#pragma GCC unroll 4
    for (size_t half = vectors / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
      for (size_t n = j * vectors; n < j * vectors + half; ++n) sums[n] = hn::Add(sums[n], sums[n + half]);
    }
    at.c[j * at.c_stride] += fold<lanes>(sums[j * vectors]);
  }
  add_tile<1, Columns>({at.c, at.a + whole, at.b + whole, at.c_stride, 1, at.b_stride, at.depth - whole});
}

HWY_NOINLINE void add_row(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b) {
  Corner at{c.data, a.data, b.data, c.stride, 1, b.stride, a.columns};
  if (a.stride != 1) {
    thread_local std::vector<double> row;
    row.resize(a.columns);
    for (size_t k = 0; k < a.columns; ++k) row[k] = a.data[k * a.stride];
    at.a = row.data();
  }
  constexpr size_t together = std::max<size_t>(lanes / 2, 1);
  size_t left = c.columns;
  for (; left >= together; left -= together, at.c += together * c.stride, at.b += together * b.stride)
    add_dots<together>(at);
  for (; left > 0; --left, at.c += c.stride, at.b += b.stride) add_dots<1>(at);
}

void add_product(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b) {
  if (c.rows == 1 && a.columns >= partial_sums) return add_row(c, a, b);
  if (c.columns == 1 && a.rows > block_rows && a.rows * a.columns > 2 * block_rows * block_depth)
    return add_streamed(c, a, b);
  const bool packing_pays = c.columns >= 4 * tile_columns && c.rows >= tile_rows && a.columns >= 8;
  packing_pays ? add_packed(c, a, b) : add_unpacked(c, a, b);
}

}  // namespace
}  // namespace mixwell::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixwell::simd {

HWY_EXPORT(add_product);

void multiply_add(const MatrixView& c, const ConstMatrixView& a, const ConstMatrixView& b) {
  if (c.rows == 0 || c.columns == 0 || a.columns == 0) return;  // an empty matrix may have no address
  HWY_DYNAMIC_DISPATCH(add_product)(c, a, b);
}

}  // namespace mixwell::simd
#endif
