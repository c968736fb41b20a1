// Fits products to a multiplier: trims what cannot reach the window, and takes apart the groups, batches and
// sums that outgrow the memory or the longest transform.
#include <cmath>

#include "bigint/backend/backend.hpp"
#include "bigint/multiply/scratch.hpp"

namespace pidigits {
namespace {

constexpr double kWorkBetweenWaits = 1 << 30;  // some milliseconds of a GPU

// The product with its window cut down to the limbs that exist. The others become zero.
Product clip_window(Backend& backend, Product product) {
  if (product.first < 0) {
    backend.combine({product.out.low(-product.first)});
    product.out = product.out.from(-product.first);
    product.first = 0;
  }
  const u64 size = product.full_size();
  const u64 present = size - std::min<u64>(size, product.first);
  backend.combine({product.out.from(present)});
  product.out = product.out.low(present);
  return product;
}

// Drops the limbs above the window, and those whose products all fall in the columns below it.
Product trim_operands(Product product) {
  auto& [x, y] = product.terms[0];
  if (product.terms[1].size() != 0 || product.first < 0) return product;
  const u64 end = product.first + product.out.size;
  x = x.low(end);
  y = y.low(end);
  if (x.size < y.size) std::swap(x, y);
  if (const i64 unused = product.first - static_cast<i64>(y.size); unused > 0) {
    x = x.from(unused);
    product.first -= unused;
  }
  return product;
}

Product part_of_batch(Product product, u64 first, u64 count) {
  product.out = product.out.items(first, count);
  for (auto& [x, y] : product.terms) {
    x = x.items(first, count);
    y = y.items(first, count);
  }
  return product;
}

double work_of(const Product& product) {
  const auto size = static_cast<double>(product.terms[0].size() + product.terms[1].size());
  return static_cast<double>(product.out.count) * size * std::log2(size);
}

}  // namespace

void Backend::multiply_group(std::span<const Product> products) {
  if (products.size() == 1) return multiply_one(products.front());
  std::vector<Product> clipped;
  for (const Product& product : products) {
    if (const Product part = clip_window(*this, product); part.out.size != 0) clipped.push_back(part);
  }
  if (clipped.size() > 1 && multiply_if_it_fits(clipped)) return;
  for (const Product& product : clipped) multiply_one(product);
}

void Backend::multiply_one(Product product) {
  product = clip_window(*this, trim_operands(product));
  if (product.out.size == 0 || multiply_if_it_fits({&product, 1})) return;
  if (const u64 count = product.out.count; count > 1) {
    multiply_one(part_of_batch(product, 0, count / 2));
    multiply_one(part_of_batch(product, count / 2, count - count / 2));
  } else if (product.terms[1].size() != 0 && fits_term_by_term(product)) {
    multiply_one({product.out, {product.terms[0]}, product.first});
    const Buffer second = allocate_on_device(product.out.size);
    multiply_one({second, {product.terms[1]}, product.first});
    combine({product.out, {product.out}, {second}});
  } else {
    multiply_in_blocks(product);
  }
}

bool Backend::fits_term_by_term(const Product& product) const {
  const u64 room = arena_.room() - std::min(arena_.room(), product.out.size + Arena::kAlignment);
  return room != 0 && std::ranges::all_of(product.terms, [&](const Term& term) {
           const Product alone = trim_operands({product.out, {term}, product.first});
           return product_scratch(settings_, {&alone, 1}) <= room;
         });
}

bool Backend::multiply_if_it_fits(std::span<const Product> products) {
  const u64 scratch = product_scratch(settings_, products);
  if (scratch > arena_.room()) return false;
  multiply_whole(products, allocate_on_device(scratch));
  const double before = work_;
  for (const Product& product : products) work_ += work_of(product);
  if (listener_) {
    // Waiting now and then keeps the listener's idea of progress true.
    if (std::floor(work_ / kWorkBetweenWaits) > std::floor(before / kWorkBetweenWaits)) synchronize();
    listener_();
  }
  return true;
}

}  // namespace pidigits
