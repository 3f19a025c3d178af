# A table as people type it, as a matrix of doubles. Blank cells become NA, and so
# do bracketed ones if `skip_brackets`. A column of labels becomes the row names, and
# the rows' numbers, if they have any, the attribute "items". Remarks are left out.
read_cells <- function(x, arg, skip_brackets = FALSE) {
  if (!is_text_table(x)) {
    return(table_matrix(check_extent(as_table(x, arg), min_rows = 1L)))
  }
  x <- as.data.frame(x)
  names(x) <- printable(names(x) %||% character(length(x)))
  columns <- lapply(flat_columns(x), function(column) {
    if (holds_numbers(column)) column else tidy_text(column, skip_brackets)
  })
  kept <- !is_footnote(columns, nrow(x))
  if (!all(kept)) {
    x <- x[kept, , drop = FALSE]
    columns <- lapply(columns, `[`, kept)
  }
  values <- lapply(columns, cell_values)
  text <- text_columns(columns, values)
  square <- length(columns) == nrow(x) && all(vapply(columns, is.numeric, TRUE)) && !anyNA(x)
  numbered <- !square && has_numbering(values, text)
  cells <- !text & seq_along(text) > numbered
  labels <- row_labels(x, columns, values, text, cells)
  table <- matrix(
    as.double(unlist(values[cells], use.names = FALSE)),
    nrow(x),
    sum(cells),
    dimnames = list(labels$names, names(columns)[cells])
  )
  check_readable(table, columns[cells], arg)
  attr(table, "items") <- if (numbered) values[[1L]] else labels$numbers
  table
}

is_text_table <- function(x) is.data.frame(x) || (is.matrix(x) && is.character(x))

# A matrix or a frame in a column of a frame stands for its own columns.
flat_columns <- function(x) {
  nested <- !vapply(x, function(column) is.null(dim(column)), TRUE)
  if (any(nested)) as.list(do.call(data.frame, c(x, check.names = FALSE))) else as.list(x)
}

# Rows whose only cell is a note such as "** p < .01".
is_footnote <- function(columns, n) {
  if (length(columns) < 2L || !is.character(columns[[1L]])) {
    return(logical(n))
  }
  notes <- grepl("^([*\u2020\u2021]|(notes?|source)[.:]|n ?=)", columns[[1L]], ignore.case = TRUE)
  for (column in columns[-1L]) {
    notes[notes] <- is.na(column[notes]) | column[notes] == ""
  }
  notes
}

check_readable <- function(table, columns, arg) {
  unreadable <- is.nan(table) & rep(vapply(columns, is.character, TRUE), each = nrow(table))
  if (!any(unreadable)) {
    return(invisible())
  }
  text <- array(unlist(lapply(columns, as.character)), dim(table), dimnames(table))
  fail_cell(
    text,
    unreadable,
    paste0("Cannot read {quoted(value)} in {cell} of `", arg, "`."),
    i = "A cell must be one number, blank or a dash. Remove titles and notes.",
    i = if (arg == "x" && grepl(bracketed, text[unreadable][1L])) {
      "If it is a reliability, give {.fn pca_cov} {.code diagonal = \"reliabilities\"}."
    },
    i = if (ncol(text) == 1L) "The table has one column: was it read with the right separator?"
  )
}

bracketed <- "^[[(].*[])]$"

tidy_text <- function(column, skip_brackets) {
  text <- trimws(printable(as.character(column)), whitespace = "[\\h\\v\u200b\ufeff]")
  replace(text, is.na(text) | (skip_brackets & grepl(bracketed, text)), "")
}

# Bytes that are not valid in their encoding are shown as escapes.
printable <- function(text) {
  invalid <- !validEnc(text)
  replace(text, invalid, iconv(text[invalid], "UTF-8", "UTF-8", sub = "byte"))
}

# NA for a blank cell, and NaN for one that cannot be read.
cell_values <- function(column) {
  if (!is.character(column)) {
    return(as.double(unclass(plain_numbers(column, "x"))))
  }
  text <- gsub("[\u2010-\u2015\u2212]", "-", column)
  text <- sub("^([-+])\\h+", "\\1", sub("[*\u2020\u2021\\h]+$", "", text, perl = TRUE), perl = TRUE)
  grouped <- grepl("^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+|,[0-9]{3})$", text)
  text[grouped] <- gsub(",", "", text[grouped], fixed = TRUE)
  # In 1,234 the comma could separate thousands or decimals.
  decimal_comma <- !grepl("^[-+]?[1-9][0-9]{0,2},[0-9]{3}$", text)
  text[decimal_comma] <- sub(",", ".", text[decimal_comma], fixed = TRUE)
  values <- rep(NaN, length(text))
  number <- grepl("^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$", text)
  values[number] <- as.double(text[number])
  values[grepl("^(-*|NA|n/a|N/A|[.])$", text)] <- NA
  values
}

# Whether each column holds labels or remarks. Those that lead the table may have a
# few numbers among them. Any other must be all words, or a slip would hide a column.
text_columns <- function(columns, values) {
  if (length(columns) < 2L) {
    return(logical(length(columns)))
  }
  leading <- seq_along(columns) <= 1L + is_counting(values[[1L]])
  is_text <- function(column, value, leads) {
    words <- is.nan(value)
    if (!is.character(column) || !any(words)) {
      FALSE
    } else if (leads) {
      sum(words) > sum(!is.na(value))
    } else {
      all(is.na(value)) && all(grepl("\\p{L}", column[words], perl = TRUE)) &&
        !any(grepl("^[^[:alpha:]]*[.,][0-9]", column[words]))
    }
  }
  unlist(Map(is_text, columns, values, leading), use.names = FALSE)
}

# Whether the filled cells are distinct whole numbers from 1 up.
is_counting <- function(values) {
  values <- values[!is.na(values) | is.nan(values)]
  length(values) > 1L &&
    all(is.finite(values) & values >= 1 & values == trunc(values)) &&
    !anyDuplicated(values)
}

# Whether the first column numbers the rows: it counts them, or stands before their
# labels, or holds whole numbers where the other cells are fractions.
has_numbering <- function(values, text) {
  if (length(values) < 2L || !is_counting(values[[1L]])) {
    return(FALSE)
  }
  numbers <- values[[1L]][!is.na(values[[1L]])]
  rest <- as.double(unlist(values[-1L][!text[-1L]], use.names = FALSE))
  fractions <- all(abs(rest) <= 1, na.rm = TRUE) && any(rest != trunc(rest), na.rm = TRUE)
  text[2L] || fractions || (length(numbers) > 2L && all(numbers == seq_along(numbers)))
}

# The labels are the text column that repeats the headers, or else the first that
# names each row once. After the numbers, one stands only for headers that name nothing.
row_labels <- function(x, columns, values, text, cells) {
  own <- if (.row_names_info(x) > 0L && is.character(attr(x, "row.names"))) printable(row.names(x))
  filled <- Reduce(`|`, lapply(values[cells], Negate(is.na)), logical(nrow(x)))
  headers <- names(columns)[cells]
  leading <- cumsum(cells)[text] == 0L
  candidates <- columns[text]
  repeats <- vapply(candidates, function(column) any(name_key(column) %in% name_key(headers)), TRUE)
  distinct <- vapply(candidates, function(column) !anyDuplicated(c("", column[filled])), TRUE)
  unnamed <- is.null(own) && (length(headers) != sum(filled) || !names_variables(headers))
  chosen <- which(c(repeats & distinct, distinct & (leading | unnamed), leading))[1L]
  split_numbering(if (is.na(chosen)) own else rep(candidates, 3L)[[chosen]])
}

# A name as it survives numbering, a change of case and read.csv().
name_key <- function(names) {
  plain <- sub("^X?[.(]?[0-9]+[.): ]+(?=\\p{L})", "", trimws(names), perl = TRUE)
  tolower(make.names(plain, unique = TRUE))
}

# The numbers in headers such as 1, (2), X3 or "4. Age", or NULL unless all have one.
header_numbers <- function(headers) {
  pattern <- "^X?[.(]*([0-9]+)([.): ].*)?$"
  if (length(headers) > 0L && all(grepl(pattern, headers))) as.double(sub(pattern, "\\1", headers))
}

names_variables <- function(headers) !all(grepl("^[XV]?[.( ]*[0-9]*[.)]*$", headers))

# Labels such as "1. Age" as their names and numbers, if those count up from 1 or 2.
split_numbering <- function(labels) {
  used <- nzchar(labels)
  pattern <- "^[(]?([0-9]+)([.):]\\s*|\\s+)(\\S.*)$"
  if (!any(used) || !all(grepl(pattern, labels[used]))) {
    return(list(names = labels))
  }
  numbers <- as.double(sub(pattern, "\\1", labels))
  if (!numbers[used][1L] %in% 1:2 || any(diff(numbers[used]) != 1)) {
    return(list(names = labels))
  }
  list(names = sub(pattern, "\\3", labels), numbers = numbers)
}
