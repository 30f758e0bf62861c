const words = (text: string) => new Set(text.trim().split(/\s+/));

/** Parts of the syntax tree that touch nothing by themselves. Any part that is not known is denied. */
export const PLAIN_NODES = words(`
  A_ArrayExpr A_Const A_Expr A_Indices A_Star BoolExpr Boolean BooleanTest CaseExpr CaseWhen CoalesceExpr
  CollateClause ColumnDef Float GroupingFunc GroupingSet Integer List MinMaxExpr MultiAssignRef NamedArgExpr NullTest
  ParamRef ResTarget RowExpr SetToDefault SortBy SQLValueFunction String SubLink TypeCast WindowDef`);

/** Columns of the built-in functions that give rows. No function has one of these names. */
export const BUILT_IN_FIELDS = words("key value ordinality");

/** Built-in functions that only compute. Others can read files, run SQL from text or change settings. */
export const PURE_FUNCTIONS = words(`
  array_agg avg bool_and bool_or corr count every json_agg json_object_agg jsonb_agg jsonb_object_agg max min mode
  percentile_cont percentile_disc stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance
  cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
  abs cbrt ceil ceiling div exp floor ln log log10 mod pi power random round sign sqrt trunc width_bucket
  ascii btrim char_length chr concat concat_ws decode encode format initcap left length like_escape lower lpad ltrim md5
  normalize octet_length overlay position regexp_count regexp_like regexp_match regexp_matches regexp_replace
  regexp_split_to_array regexp_split_to_table regexp_substr repeat replace reverse right rpad rtrim sha256
  similar_to_escape split_part starts_with string_to_array strpos substr substring translate upper
  age clock_timestamp date date_bin date_part date_trunc extract isfinite justify_interval make_date make_interval
  make_timestamp make_timestamptz now overlaps timezone to_char to_date to_number to_timestamp
  array_append array_cat array_length array_position array_remove array_to_json array_to_string cardinality
  generate_series unnest gen_random_uuid num_nonnulls num_nulls
  json_array_elements json_array_length json_build_array json_build_object json_each json_extract_path_text
  jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each
  jsonb_each_text jsonb_extract_path jsonb_extract_path_text jsonb_object_keys jsonb_path_exists jsonb_path_query
  jsonb_pretty jsonb_set jsonb_strip_nulls jsonb_typeof row_to_json to_json to_jsonb
  plainto_tsquery to_tsquery to_tsvector ts_rank websearch_to_tsquery`);
