#include "base/line_reader.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"

namespace tagscope {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;
constexpr std::size_t kSampleLines = 5000;
constexpr std::size_t kSampleBytes = 4 << 20;

}  // namespace

LineReader::LineReader(const std::filesystem::path& path, const std::string& encoding, Progress progress)
    : file_(path), name_(file_.name()), progress_(std::move(progress)), converter_(nullptr, ucnv_close) {
  const std::string start = file_.read(kChunkBytes);
  if (start.starts_with("PK\x03\x04"))
    throw InputError({name()}, "is a zip archive; unpack it, and give the file within");
  UErrorCode status = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), nullptr, &status);
  encoding_ = !encoding.empty() ? encoding : marked ? marked : "UTF-8";
  if (ucnv_compareNames(encoding_.c_str(), "UTF-8") != 0) {
    converter_.reset(ucnv_open(encoding_.c_str(), &status));
    if (U_FAILURE(status)) {
      throw InputError(
          fmt::format("there is no encoding {}; try utf-8, utf-16, latin1, gb18030 or big5", inQuotes(encoding)));
    }
    ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  }
  append(start);
  const std::size_t first = buffer_.find_first_not_of("\uFEFF \t\r\n");
  mayHaveLongLines_ = first != std::string::npos && buffer_.find_first_of("[{<", first) == first;
}

void LineReader::append(std::string_view bytes) {
  exhausted_ = bytes.size() < kChunkBytes;
  if (!converter_) {
    buffer_ += bytes;
    return;
  }
  std::u16string units = std::exchange(highSurrogate_, {});
  const std::size_t carried = units.size();
  units.resize(2 * bytes.size() + 8);
  UChar* target = units.data() + carried;
  const char* source = bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &target, units.data() + units.size(), &source, source + bytes.size(), nullptr,
                 static_cast<UBool>(exhausted_), &status);
  units.resize(target - units.data());
  if (!exhausted_ && !units.empty() && U16_IS_LEAD(units.back())) {
    highSurrogate_ = units.back();
    units.pop_back();
  }
  icu::UnicodeString(units).toUTF8String(buffer_);
  if (U_FAILURE(status)) {
    buffer_ += '\xFF';  // Never valid, so the error is raised with the right line number.
    exhausted_ = true;
  }
}

void LineReader::refuseInvalidText() const {
  const Place place{name(), linesRead_};
  if (converter_) throw InputError(place, "this line is not valid " + encoding_, {{"choose another", "encoding"}});
  throw InputError(place, "this line is not valid UTF-8",
                   {{"if the file is in another encoding, name it with", "encoding"}});
}

void LineReader::refuseLongLine(int line) const {
  throw InputError({name(), line}, "this line is longer than 1 MiB; is this a text file with line breaks?");
}

std::size_t LineReader::findLineEnd() {
  for (std::size_t searched = 0;;) {
    const auto isLineEnd = [](char c) { return c == '\n' || c == '\r'; };
    const std::size_t end =
        std::find_if(buffer_.begin() + static_cast<std::ptrdiff_t>(position_ + searched), buffer_.end(), isLineEnd) -
        buffer_.begin();
    searched = end - position_;
    // Two more bytes are needed to see a whole line end.
    if (searched > kLongestLine || exhausted_ || end + 2 < buffer_.size()) return end;
    buffer_.erase(0, std::exchange(position_, 0));
    progress_.report(file_.fraction(), "Reading " + std::filesystem::path(name()).filename().string());
    append(file_.read(kChunkBytes));
  }
}

bool LineReader::readLine(std::string& line) {
  std::size_t end = findLineEnd();
  if (position_ >= buffer_.size()) return false;
  const bool startsLine = readEnd_.has_value(), isCut = end - position_ > kLongestLine;
  if (startsLine) ++linesRead_;
  if (isCut) {
    if (!mayHaveLongLines_ && !allowsLongLines_) refuseLongLine(linesRead_);
    end = position_ + kLongestLine;
    for (int step = 1; step < U8_MAX_LENGTH && U8_IS_TRAIL(buffer_[end]); ++step) --end;
  }
  line.assign(buffer_, position_, end - position_);
  // Writing CRLF through a Windows text stream leaves CR CR LF, which must not read as a sentence break.
  constexpr std::array<std::string_view, 5> kEnds{"\n", "\r\r\n", "\r\n", "\r", ""};
  const auto isNext = [&](std::string_view each) { return std::string_view(buffer_).substr(end).starts_with(each); };
  readEnd_ = isCut ? LineEnd() : *std::ranges::find_if(kEnds, isNext);
  position_ = end + readEnd_.value_or("").size();
  // Files that were joined keep their marks. Before a blank, one is a token.
  if (startsLine && line.starts_with("\uFEFF") && (linesRead_ == 1 || line.find_first_of(" \t") != 3)) {
    line.erase(0, 3);
    markedLines_.insert(linesRead_);
  }
  if (line.find('\0') != std::string::npos)
    throw InputError({name(), linesRead_}, "found a zero byte, but text was expected",
                     {{"if it is UTF-16 without a byte order mark, say so with", "encoding", "utf-16le"}});
  if (isValidUtf8(line)) return true;
  if (!skipsInvalid_ || converter_) refuseInvalidText();
  ++skippedLines_;
  line.clear();
  return true;
}

const std::deque<std::string>& LineReader::sample() {
  if (linesRead_ > 0) return sample_;
  std::size_t bytes = 0;
  for (std::string line; sample_.size() < kSampleLines && bytes < kSampleBytes && readLine(line);) {
    bytes += line.size();
    sample_.push_back(line);
    sampleEnds_.push_back(readEnd_);
  }
  return sample_;
}

bool LineReader::next(std::string_view& line) {
  const bool startsLine = !lineGoesOn();
  if (!sample_.empty()) {
    current_ = std::move(sample_.front());
    lineEnd_ = sampleEnds_.front();
    sample_.pop_front();
    sampleEnds_.pop_front();
  } else if (readLine(current_)) {
    lineEnd_ = readEnd_;
  } else {
    return false;
  }
  if (startsLine) ++lineNumber_;
  if (lineGoesOn() && !allowsLongLines_) refuseLongLine(lineNumber_);
  line = current_;
  return true;
}

bool LineReader::nextWhole(std::string& line) {
  std::string_view piece;
  if (!next(piece)) return false;
  for (line = piece; lineGoesOn() && next(piece); line += piece) {
    if (line.size() + piece.size() > kLongestRecord) fail("this record is longer than 16 MiB");
  }
  return true;
}

std::string LineReader::wholeText() {
  while (!exhausted_ && buffer_.size() <= kLongestRecord) append(file_.read(kChunkBytes));
  if (buffer_.size() > kLongestRecord) throw InputError({name()}, "is longer than 16 MiB, the limit for a document");
  for (const std::string_view line : splitAt(buffer_, '\n')) {
    ++linesRead_;
    if (!isValidUtf8(line)) refuseInvalidText();
  }
  return std::exchange(buffer_, {});
}

void LineReader::fail(const std::string& cause, std::vector<Remedy> remedies) const {
  throw InputError({name(), lineNumber_}, cause, std::move(remedies));
}

}  // namespace tagscope
