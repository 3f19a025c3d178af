# Arrow chooses the columns, casts the types and prunes the partitions. A threaded
# scan reads ahead without limit, so scans are serial: they advance only when read.

#' @export
as_source.Dataset <- function(x) {
  arrow_source(names(x), function(names) {
    if (!files_hold(x, names)) {
      return(scan_batches(x, x, names))
    }
    # One scan works on four files at once, and holds three while it hands out the first.
    files <- x$files
    opened <- 0L
    open <- file_opener(x, names)
    batches <- function() NULL
    function() {
      while (is.null(batch <- batches()) && opened < length(files)) {
        opened <<- opened + 1L
        batches <<- open(files[opened])
      }
      batch
    }
  })
}

#' @export
as_source.arrow_dplyr_query <- function(x) {
  # collect() adds the grouping columns that select() has left out.
  implied <- setdiff(dplyr::group_vars(x), names(x))
  arrow_source(c(implied, names(x)), function(names) {
    if (any(names %in% implied)) {
      return(arrow::as_record_batch_reader(x)$read_next_batch)
    }
    query <- dplyr::select(dplyr::ungroup(x), dplyr::all_of(names))
    if (is_scan(query)) {
      scan_batches(query, query$.data, names)
    } else {
      arrow::as_record_batch_reader(query)$read_next_batch
    }
  })
}

#' @export
as_source.ArrowTabular <- function(x) {
  arrow_source(names(x), function(names) {
    rows <- chunk_rows(length(names))
    start <- -rows
    function() {
      start <<- start + rows
      if (start < x$num_rows) x$Slice(start, min(rows, x$num_rows - start))
    }
  })
}

#' @export
as_source.RecordBatchReader <- function(x) {
  arrow_source(x$schema$names, function(names) x$read_next_batch)
}

# `open_batches(names)` returns a function that gives the next batch or table, or NULL.
arrow_source <- function(all_names, open_batches) {
  check_version("arrow")
  open <- function(names) {
    names <- names %||% all_names
    batches <- NULL
    pool <- arrow::default_memory_pool()
    held <- pool$bytes_allocated
    cells <- 0
    read <- function() {
      if (pool$bytes_allocated > held + 2^28) {
        gc()
        held <<- pool$bytes_allocated
      }
      batches <<- batches %||% open_batches(names)
      rows <- gather_batches(batches, chunk_rows(length(names)) / 16)
      if (!is.null(rows)) {
        cells <<- cells + rows$num_rows * as.double(length(names))
        arrow_frame(rows, names)
      }
    }
    # R cannot see Arrow's memory, and would not collect the batches in time by itself.
    # Between chunks a quick collection frees them; within read() only a full one does.
    release <- function() {
      if (cells >= 2^23) {
        cells <<- 0
        gc(full = FALSE)
      }
    }
    list(read = read, release = release, close = function() batches <<- function() NULL)
  }
  list(names = all_names, open = open)
}

# Whether a query only filters and transforms the rows of a dataset. Any other step
# nests the query, but for a sort, which Arrow discloses only in print.
is_scan <- function(query) {
  inherits(query$.data, "Dataset") &&
    !any(startsWith(utils::capture.output(print(query)), "* Sorted by"))
}

scan_batches <- function(x, dataset, names) {
  # By default Parquet keeps every byte of a file that it has read.
  options <- if (is_parquet(dataset)) {
    arrow::ParquetFragmentScanOptions$create(
      use_buffered_stream = TRUE,
      buffer_size = 2^16,
      pre_buffer = FALSE
    )
  }
  scanner <- arrow::Scanner$create(
    x,
    projection = names,
    use_threads = FALSE,
    # A scan runs up to 64 batches ahead.
    batch_size = chunk_rows(length(names)) %/% 8,
    fragment_scan_options = options
  )
  scanner$ToRecordBatchReader()$read_next_batch
}

is_parquet <- function(dataset) {
  if (inherits(dataset, "UnionDataset")) {
    return(all(vapply(dataset$children, is_parquet, TRUE)))
  }
  inherits(dataset, "FileSystemDataset") && dataset$format$type == "parquet"
}

file_factory <- function(dataset, file) {
  arrow::FileSystemDatasetFactory$create(dataset$filesystem, NULL, file, dataset$format)
}

# Whether each file can be read by itself. Only the whole dataset knows a column that
# comes from the path, and prefers it to one of the same name in the file.
files_hold <- function(dataset, names) {
  if (!inherits(dataset, "FileSystemDataset")) {
    return(FALSE)
  }
  steps <- unique(unlist(strsplit(dataset$files, "/", fixed = TRUE)))
  keys <- utils::URLdecode(sub("=.*", "", grep("=", steps, value = TRUE)))
  lacks <- function(file) !all(names %in% names(file_factory(dataset, file)$Inspect()))
  !any(names %in% keys) && is.null(Find(lacks, dataset$files))
}

# Returns a function that opens a file of the dataset for its batches.
file_opener <- function(dataset, names) {
  scan <- function(file) {
    scan_batches(file_factory(dataset, file)$Finish(dataset$schema), dataset, names)
  }
  if (!is_parquet(dataset)) {
    return(scan)
  }
  known <- positions <- NULL
  function(file) {
    schema <- with_parquet(dataset, file, function(reader) reader$GetSchema())
    if (is.null(known) || !schema$Equals(known, check_metadata = TRUE)) {
      known <<- schema
      positions <<- if (is_plain_file(schema, dataset$schema, names)) match(names, names(schema))
    }
    if (is.null(positions)) scan(file) else row_groups(dataset, file, positions - 1L)
  }
}

# Parquet's own reader takes half the time of a serial scan and holds one chunk. But it
# casts nothing, numbers the leaves of nested columns, and gives the file's own R attributes.
is_plain_file <- function(schema, wanted, names) {
  is_flat <- function(type) type$num_fields == 0L && !inherits(type, "ExtensionType")
  r_attributes <- function(schema) Filter(length, schema$metadata[["r"]]$columns)
  all(vapply(schema$fields, function(field) is_flat(field$type), TRUE)) &&
    identical(r_attributes(schema), r_attributes(wanted)) &&
    (schema$Equals(wanted) || schema[names]$Equals(wanted[names]))
}

# A mapped file spares a copy, but its pages count as memory until it is closed.
with_parquet <- function(dataset, file, use) {
  system <- dataset$filesystem
  input <- if (inherits(system, "LocalFileSystem")) {
    arrow::mmap_open(file)
  } else {
    system$OpenInputFile(file)
  }
  on.exit(input$close())
  use(arrow::ParquetFileReader$create(input))
}

# Reads as many row groups at a time as fill a chunk.
row_groups <- function(dataset, file, positions) {
  done <- 0L
  count <- NA
  read <- function(reader) {
    count <<- reader$num_row_groups
    step <- max(floor(chunk_rows(length(positions)) / max(reader$num_rows, 1) * count), 1)
    groups <- done + seq_len(min(step, count - done)) - 1L
    if (length(groups) > 0L) {
      done <<- done + length(groups)
      reader$ReadRowGroups(groups, positions)
    }
  }
  function() if (!identical(done, count)) with_parquet(dataset, file, read)
}

# Joins small batches, since a chunk costs the same few milliseconds in R at any size.
gather_batches <- function(batches, least) {
  held <- list()
  rows <- 0
  while (rows < least && length(held) < 256L && !is.null(batch <- batches())) {
    held[[length(held) + 1L]] <- batch
    rows <- rows + batch$num_rows
  }
  if (length(held) > 1L) {
    do.call(arrow::concat_tables, lapply(held, arrow::as_arrow_table))
  } else if (length(held) == 1L) {
    held[[1L]]
  }
}

arrow_frame <- function(rows, names) {
  schema <- rows$schema
  if (!identical(names(schema), names)) {
    rows <- rows[names]
  }
  # Groups may name columns that are not read.
  if (!is.null(schema$metadata[["r"]]$attributes$.group_vars)) {
    rows$metadata[["r"]]$attributes <- NULL
  }
  as.data.frame(rows)
}
