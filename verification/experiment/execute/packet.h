#pragma once

// Values as bytes, for another copy of the same program to read.

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace mixwell {

class Packet {
 public:
  Packet& put(std::uint64_t number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    return *this;
  }
  Packet& put(std::string_view text) {
    put(text.size()).bytes += text;
    return *this;
  }
  template <class Number>
  Packet& put_all(std::span<const Number> numbers) {
    return put({reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
  }

  std::string bytes;
};

/// Reads what a Packet was given, in the same order. Throws std::out_of_range past the end.
class PacketReader {
 public:
  explicit PacketReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view text() { return take(number()); }
  template <class Number>
  std::vector<Number> all() {
    const std::string_view bytes = text();
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
    return numbers;
  }

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw std::out_of_range("a packet is cut off");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace mixwell
