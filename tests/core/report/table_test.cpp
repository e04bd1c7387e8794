#include "report/table.h"

#include "base/strings.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::HasSubstr;
using testing::Not;

Table awkwardTable() {
  return {"50%_&",
          {"Text", "Gain"},
          {{"=1+1", Table::Entry::gain(-1.23456)},
           {"<script>\"a\",b", Table::Entry::gain(std::nullopt)},
           {"北京", Table::Entry::gain(10)}}};
}

TEST(Table, TextIsAlignedByDisplayWidth) {
  EXPECT_EQ(
      awkwardTable().toText(),
      "50%_&\n  Text             Gain\n  =1+1            -1.23\n  <script>\"a\",b       –\n  北京           +10.00\n");
}

TEST(Table, CsvKeepsExactNumbersAndStartsNoFormula) {
  EXPECT_EQ(awkwardTable().toCsv(), "Text,Gain\n'=1+1,-1.23456\n\"<script>\"\"a\"\",b\",\n北京,10\n");
}

TEST(Table, MarkupIsEscaped) {
  EXPECT_THAT(awkwardTable().toLatex(),
              testing::AllOf(HasSubstr(R"(\caption{50\%\_\&})"), HasSubstr(R"(\textless{}script\textgreater{})"),
                             HasSubstr("$-$1.23")));
  EXPECT_THAT((Table{"", {"a"}, {{"b"}}}.toLatex()), HasSubstr("\\begin{table}"));
  EXPECT_THAT((Table{"", {"a"}, {{std::string(70, 'b')}}}.toLatex()), HasSubstr("\\end{table*}"));
  EXPECT_THAT((Table{.header = {"a"}, .rows = {{std::string(70, 'b')}}, .label = "t"}.toLatex()),
              testing::AllOf(HasSubstr("\\parbox"), HasSubstr("\\end{table}")));
  EXPECT_THAT(awkwardTable().toHtml(),
              testing::AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("50%_&amp;"), Not(HasSubstr("<script>"))));
}

TEST(Table, ALongOneIsContinuedInLatex) {
  Table table{.title = "Long", .header = {"n"}, .label = "t"};
  for (int row = 0; row < 100; ++row) table.rows.push_back({"row" + std::to_string(row)});
  const std::string latex = table.toLatex();
  const std::vector<std::string_view> lines = splitAt(latex, '\n');
  for (const Table::Row& row : table.rows) EXPECT_EQ(std::ranges::count(lines, row[0].text + " \\\\"), 1);
  EXPECT_EQ(std::ranges::count(lines, "n \\\\"), 3);
  EXPECT_EQ(std::ranges::count(lines, "\\caption{Long\\label{t}}"), 1);
}

}  // namespace
}  // namespace tagscope
