#include "engine/orders.hpp"

#include "bigint/external/external_backend.hpp"
#include "bigint/multiply/strips.hpp"
#include "bigint/radix/digits.hpp"

namespace pidigits {

StepAnswers execute_order(Calculator& calculator, StepOrder order) {
  const Portion part{calculator.settings().pooling.rank, calculator.settings().pooling.ranks};
  if (const auto* products = std::get_if<SharedProducts>(&order.step))
    return multiply_strip(calculator, *products, part);
  if (const auto* tally = std::get_if<LeafTally>(&order.step)) return Digits::tally(calculator, *tally, part);
  if (const auto* descent = std::get_if<Descent>(&order.step)) {
    descend(calculator, *descent, part);
    return {};
  }
  return calculator.external_backend()->execute(std::move(order));
}

}  // namespace pidigits
