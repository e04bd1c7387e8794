#include "store/sql.h"

namespace tagscope {

void sql::toFormat6(SQLite::Database& database) {
  // `flaws` is a JSON object of counts.
  database.exec(R"(
ALTER TABLE predictions ADD COLUMN seconds REAL;
ALTER TABLE predictions ADD COLUMN cost REAL;
ALTER TABLE predictions ADD COLUMN flaws TEXT NOT NULL DEFAULT '{}';
)");
}

}  // namespace tagscope
