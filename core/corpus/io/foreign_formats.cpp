#include "corpus/io/foreign_formats.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/markup.h"

namespace tagscope {

void refuseForeignBytes(const std::filesystem::path& path) {
  struct Signature {
    std::string_view start, within, cause;
  };
  constexpr std::string_view kWorkbook = "is a workbook; save its sheet as CSV, and give that file",
                             kPickle = "is a Python pickle, which could run any code; write its records as JSON Lines",
                             kArchive = "is compressed in a way other than gzip; unpack it first";
  constexpr std::array<Signature, 12> kSignatures{
      {{"PK\x03\x04", "xl/", kWorkbook},
       {"PK\x03\x04", "opendocument.spreadsheet", kWorkbook},
       {"PK\x03\x04", "word/", "is a Word document; save it as plain text"},
       {"\xD0\xCF\x11\xE0", "", "is a workbook or a Word document; save it as CSV or as plain text"},
       {"%PDF-", "", "is a PDF; give the text that it was made from"},
       {"\x78\x9C", "", "looks like a DocBin of spaCy; write each Doc.to_json() on a line, and give that file"},
       {"\x80\x02", "", kPickle},
       {"\x80\x03", "", kPickle},
       {"\x80\x04", "", kPickle},
       {"\x80\x05", "", kPickle},
       {"\xFD"
        "7zXZ",
        "", kArchive},
       {"BZh91AY&SY", "", kArchive}}};
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return;
  const std::string start = InputFile(path).read(1 << 16);
  for (const Signature& each : kSignatures) {
    if (start.starts_with(each.start) && start.find(each.within) != std::string::npos)
      throw InputError({path.string()}, std::string(each.cause));
  }
}

void refuseForeignXml(LineReader& reader) {
  const LineSample& sample = reader.sample();
  const auto isText = [](const std::string& line) {
    return !trimBlanks(line).empty() && !trimBlanks(line).starts_with('<');
  };
  if (!startsWithMarkup(sample) || 5 * std::ranges::count_if(sample, isText) > std::ssize(sample)) return;
  if (sampleHas(sample, "xmi:XMI"))
    throw InputError({reader.name()}, "is UIMA XMI; export the project as WebAnno TSV 3 or CoNLL instead");
  if (sampleHas(sample, "<?xml"))
    throw InputError(
        {reader.name()},
        "is XML, but neither BioC nor text with inline tags; convert it to JSON Lines with a text and its spans");
}

}  // namespace tagscope
