#include "formats/numpy/zip.h"

#include <boost/beast/zlib/inflate_stream.hpp>
#include <boost/crc.hpp>
#include <utility>

#include "base/error.h"

namespace netlathe {
namespace {

constexpr uint64_t kZipEntryMark = 0x02014B50;
constexpr uint64_t kZipEndMark = 0x06054B50;
constexpr uint64_t kZip64LocatorMark = 0x07064B50;
constexpr size_t kZipEndSize = 22;
constexpr size_t kZip64LocatorSize = 20;
/// In a field of 32 bits: the number is in the entry's Zip64 record.
constexpr uint64_t kInZip64Record = 0xFFFFFFFF;

uint32_t zipChecksum(std::span<const uint8_t> bytes) {
  boost::crc_32_type sum;
  sum.process_bytes(bytes.data(), bytes.size());
  return sum.checksum();
}

/// Damage shows in the checksum.
Bytes inflate(std::span<const uint8_t> packed, uint64_t size) {
  if (size > PTRDIFF_MAX) fail("it is too large to hold in memory");
  Bytes bytes(static_cast<size_t>(size));
  boost::beast::zlib::z_params stream{
      .next_in = packed.data(), .avail_in = packed.size(), .next_out = bytes.data(), .avail_out = bytes.size()};
  boost::beast::error_code ignored;
  boost::beast::zlib::inflate_stream().write(stream, boost::beast::zlib::Flush::finish, ignored);
  return bytes;
}

uint64_t findZipDirectory(std::span<const uint8_t> archive) {
  // A comment may follow the last record.
  for (size_t end = archive.size(); end >= kZipEndSize; --end) {
    const size_t record = end - kZipEndSize;
    if (numberAt(archive, record, 4) != kZipEndMark) continue;
    if (record < kZip64LocatorSize || numberAt(archive, record - kZip64LocatorSize, 4) != kZip64LocatorMark) {
      return numberAt(archive, record + 16, 4);
    }
    return numberAt(bytesAt(archive, numberAt(archive, record - kZip64LocatorSize + 8, 8), 56), 48, 8);
  }
  fail("the archive is cut short");
}

std::span<const uint8_t> zip64Record(std::span<const uint8_t> extras) {
  for (uint64_t at = 0; at < extras.size(); at += 4 + numberAt(extras, at + 2, 2)) {
    if (numberAt(extras, at, 2) == 1) return bytesAt(extras, at + 4, numberAt(extras, at + 2, 2));
  }
  return {};
}

}  // namespace

std::span<const uint8_t> bytesAt(std::span<const uint8_t> bytes, uint64_t offset, uint64_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) fail("the data is cut short");
  return bytes.subspan(static_cast<size_t>(offset), static_cast<size_t>(length));
}

uint64_t numberAt(std::span<const uint8_t> bytes, uint64_t offset, size_t length) {
  const auto field = bytesAt(bytes, offset, length);
  uint64_t number = 0;
  for (size_t index = length; index-- > 0;) number = (number << 8) | field[index];
  return number;
}

std::vector<ZipEntry> readZip(std::span<const uint8_t> archive, uint64_t mostBytes) {
  std::vector<ZipEntry> entries;
  uint64_t packedTotal = 0;
  for (uint64_t at = findZipDirectory(archive); numberAt(archive, at, 4) == kZipEntryMark;) {
    const auto field = [&](size_t offset, size_t length) { return numberAt(archive, at + offset, length); };
    const auto name = bytesAt(archive, at + 46, field(28, 2));
    const auto extras = bytesAt(archive, at + 46 + name.size(), field(30, 2));
    auto wideField = [&, next = uint64_t{0}](size_t offset) mutable {
      if (field(offset, 4) != kInZip64Record) return field(offset, 4);
      return numberAt(zip64Record(extras), std::exchange(next, next + 8), 8);
    };
    const uint64_t size = wideField(24);
    const uint64_t packedSize = wideField(20);
    const uint64_t start = wideField(42);
    const auto header = bytesAt(archive, start, 30);
    const auto packed = bytesAt(archive, start + 30 + numberAt(header, 26, 2) + numberAt(header, 28, 2), packedSize);
    packedTotal += packedSize;
    if (packedTotal > archive.size()) fail("the entries of the archive overlap");
    if (size > mostBytes) fail("the archive unpacks to far more than its size; save it without compression");
    mostBytes -= size;

    ZipEntry& entry = entries.emplace_back(ZipEntry{{name.begin(), name.end()}});
    const uint64_t method = field(10, 2);
    if ((field(8, 2) & 1) != 0 || (method != 0 && method != 8)) {
      fail("the entry ", quote(entry.name), " is neither stored nor deflated");
    }
    entry.contents = method == 0 ? Bytes(packed.begin(), packed.end()) : inflate(packed, size);
    if (zipChecksum(entry.contents) != field(16, 4)) fail("the entry ", quote(entry.name), " is damaged");
    at += 46 + name.size() + extras.size() + field(32, 2);
  }
  return entries;
}

}  // namespace netlathe
