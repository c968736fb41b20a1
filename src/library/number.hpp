// What an Integer holds. Its value never changes, so copies and threads can share it.
//
// A short number is GMP's, on the host, whichever device it belongs to. A long one lies in its device's
// memory. On a card it may not have been computed yet: until somebody asks, only bounds on its length are
// known.
#pragma once

#include <atomic>
#include <span>

#include "bigint/integer/modular.hpp"
#include "bigint/integer/mpz.hpp"
#include "library/shared_device.hpp"
#include "pidigits/integer.hpp"

namespace pidigits::library {

struct BitBounds {
  u64 minimum, maximum;
};

// A read-only GMP integer, on limbs that belong to something else.
class MpzView {
 public:
  MpzView(const Limbs& magnitude, bool negative);
  operator mpz_srcptr() const { return view_; }

 private:
  mpz_t view_;
};

struct Number {
  Number(SharedDevice& home, bool is_negative) : device(home), negative(is_negative) {}
  Number(const Number&) = delete;
  Number& operator=(const Number&) = delete;
  ~Number();

  static const Number& of(const Integer& x);

  static Integer from_word(SharedDevice& device, u64 magnitude, bool negative);
  static Integer from_limbs(SharedDevice& device, std::span<const u64> magnitude, bool negative);
  static Integer from_mpz(SharedDevice& device, mpz_class x);
  // Takes a result, which may have leading zeros. With bounds on its length, this need not wait for a card.
  static Integer from_result(const DeviceLock& held, Buffer magnitude, bool negative,
                             std::optional<BitBounds> bounds = {});

  BitBounds bounds() const { return {min_bits_, max_bits_}; }
  u64 max_limbs() const { return ceil_div(max_bits_, kLimbBits); }
  // These two wait for the card, unless the bounds decide.
  u64 bit_length() const;
  int sign() const { return min_bits_ == 0 && bit_length() == 0 ? 0 : negative ? -1 : 1; }

  // All but the long numbers of a card.
  bool is_on_host() const { return on_host_; }
  MpzView view() const { return {host_, negative}; }
  mpz_class to_mpz() const;
  std::vector<u64> to_limbs() const;
  // The absolute value, if it is on the host and has one limb or none.
  std::optional<u64> word() const;

  // The absolute value in the device's memory, in max_limbs() limbs. A short number is sent there once.
  Limbs limbs(const DeviceLock& held) const;

  // The absolute value, not zero, as a modulus. It is prepared when it is first asked for.
  natural::Barrett& as_modulus(const DeviceLock& held) const;
  // Counts a division by this number, and says whether preparing it is worthwhile: it is from the second on.
  bool recurs_as_divisor(const DeviceLock& held) const;

  SharedDevice& device;
  const bool negative;  // means nothing for zero

 private:
  // The device's lock guards all of this.
  struct OnDevice {
    Buffer limbs;
    bool has_divided = false;
    std::optional<natural::Barrett> modulus;
  };

  OnDevice& on_device() const;
  void set_host_limbs(const Limbs& limbs);
  static Integer wrap(std::shared_ptr<const Number> value);

  bool on_host_ = true;
  Limbs host_;  // in one of the next three
  u64 word_ = 0;
  std::optional<mpz_class> mpz_;
  mutable std::shared_ptr<OnDevice> on_device_;
  mutable std::atomic<u64> min_bits_ = 0, max_bits_ = 0;
};

// x, copied to the device unless it is there.
Integer on(SharedDevice& device, const Integer& x);

}  // namespace pidigits::library
