"""From a table to the rows and columns that a model uses."""

from logitlab.core.table.answers import answers, natural_order
from logitlab.core.table.characteristics import Characteristic, Summary, characteristics, grouped
from logitlab.core.table.checks import column_checks, predictor_checks
from logitlab.core.table.cohort import NOTABLE_LOSS, Cohort, Flow, Rows, choose_rows, cluster_numbers, column_of, select
from logitlab.core.table.columns import (
    MOST_LEVELS,
    SMALLEST_GROUP,
    Column,
    Labels,
    Table,
    as_labels,
    as_numbers,
    has_column,
    holds_numbers,
    is_missing,
    pick_columns,
    row_count,
    take_rows,
)
from logitlab.core.table.dates import DAY_FIRST, MONTH_FIRST, as_days, date_of, day_of
from logitlab.core.table.description import Description, needed_formulas, raw_columns
from logitlab.core.table.filters import Filter
from logitlab.core.table.formulas import (
    DATE,
    LONGEST_FORMULA,
    NUMBER,
    OPERATIONS,
    TEXT,
    Formula,
    parse_formula,
    quote_name,
)
from logitlab.core.table.histograms import Distribution, distribution
from logitlab.core.table.missingness import COMPLETE, INCOMPLETE, Missingness, Pattern, missingness
from logitlab.core.table.odd_values import anonymous, odd_values
from logitlab.core.table.outcome import Coding, Outcome, code_outcome, obvious_event
from logitlab.core.table.repeats import equal_rows, repeating_identifiers, shared_rows
from logitlab.core.table.splitting import fold_numbers, hold_out, split
from logitlab.core.table.spread import Spread
from logitlab.core.table.survey import ColumnFacts, likely_outcome, likely_predictors, survey
from logitlab.core.table.texts import as_list, is_named, key_of, match, matches, number_in, text_of
from logitlab.core.table.units import (
    CENTIMETRES_PER_INCH,
    KILOGRAMS_PER_POUND,
    body_mass_index,
    conversions,
    likely_unit,
    unit_key,
    without_unit,
)
from logitlab.core.table.values import read_columns, require_derivable, roles_in, with_derived

__all__ = [
    "CENTIMETRES_PER_INCH",
    "COMPLETE",
    "DATE",
    "DAY_FIRST",
    "INCOMPLETE",
    "KILOGRAMS_PER_POUND",
    "LONGEST_FORMULA",
    "MONTH_FIRST",
    "MOST_LEVELS",
    "NOTABLE_LOSS",
    "NUMBER",
    "OPERATIONS",
    "SMALLEST_GROUP",
    "TEXT",
    "Characteristic",
    "Coding",
    "Cohort",
    "Column",
    "ColumnFacts",
    "Description",
    "Distribution",
    "Filter",
    "Flow",
    "Formula",
    "Labels",
    "Missingness",
    "Outcome",
    "Pattern",
    "Rows",
    "Spread",
    "Summary",
    "Table",
    "anonymous",
    "answers",
    "as_days",
    "as_labels",
    "as_list",
    "as_numbers",
    "body_mass_index",
    "characteristics",
    "choose_rows",
    "cluster_numbers",
    "code_outcome",
    "column_checks",
    "column_of",
    "conversions",
    "date_of",
    "day_of",
    "distribution",
    "equal_rows",
    "fold_numbers",
    "grouped",
    "has_column",
    "hold_out",
    "holds_numbers",
    "is_missing",
    "is_named",
    "key_of",
    "likely_outcome",
    "likely_predictors",
    "likely_unit",
    "match",
    "matches",
    "missingness",
    "natural_order",
    "needed_formulas",
    "number_in",
    "obvious_event",
    "odd_values",
    "parse_formula",
    "pick_columns",
    "predictor_checks",
    "quote_name",
    "raw_columns",
    "read_columns",
    "repeating_identifiers",
    "require_derivable",
    "roles_in",
    "row_count",
    "select",
    "shared_rows",
    "split",
    "survey",
    "take_rows",
    "text_of",
    "unit_key",
    "with_derived",
    "without_unit",
]
