# Arrow's scanner reads ahead without limit, so a dataset is read in pieces of
# our choosing, and a query that works row by row is run on each piece.

arrow_source <- function(x) {
  check_installed("arrow", "to read this source")
  all_names <- if (inherits(x, "RecordBatchReader")) x$schema$names else names(x)
  open <- function(names) {
    list(read = as_frames(arrow_pieces(x, names %||% all_names)), close = invisible)
  }
  list(names = all_names, open = open)
}

# Each of these functions returns a function that gives the next Arrow table or NULL.
arrow_pieces <- function(x, names) {
  if (inherits(x, "RecordBatchReader")) {
    return(x$read_next_batch)
  }
  if (inherits(x, "FileSystemDataset")) {
    return(dataset_pieces(x, names))
  }
  query <- dplyr::select(x, dplyr::all_of(names))
  if (!is_row_wise(query)) {
    return(arrow::as_record_batch_reader(query)$read_next_batch)
  }
  expressions <- Filter(Negate(is.logical), c(query$selected_columns, query$filtered_rows))
  used <- unique(unlist(lapply(expressions, function(e) e$field_names_in_expression())))
  pieces <- dataset_pieces(query$.data, used)
  function() {
    piece <- pieces()
    if (!is.null(piece)) arrow::as_arrow_table(`[[<-`(query, ".data", arrow::as_arrow_table(piece)))
  }
}

is_row_wise <- function(query) {
  steps <- c("aggregations", "join", "union_all", "head", "tail", "arrange_vars")
  inherits(query, "arrow_dplyr_query") &&
    inherits(query$.data, "FileSystemDataset") &&
    all(lengths(unclass(query)[steps]) == 0L)
}

dataset_pieces <- function(dataset, names) {
  files <- dataset$files
  pieces <- function() NULL
  opened <- 0L
  partitions <- NULL
  function() {
    while (is.null(piece <- pieces())) {
      if (opened == length(files)) {
        return(NULL)
      }
      opened <<- opened + 1L
      pieces <<- file_pieces(dataset, files[opened], names)
    }
    # A column that the file lacks has one value in it: its partition's, or null.
    for (name in setdiff(names, names(piece))) {
      partitions[[name]] <<- partitions[[name]] %||% values_by_file(dataset, name)
      value <- partitions[[name]]$value[match(files[opened], partitions[[name]]$file)]
      piece[[name]] <- arrow::Array$create(rep(value, nrow(piece)), dataset$schema[[name]]$type)
    }
    piece
  }
}

values_by_file <- function(dataset, name) {
  query <- dplyr::transmute(dataset, value = !!as.name(name), file = !!quote(add_filename()))
  dplyr::collect(dplyr::distinct(query))
}

file_pieces <- function(dataset, path, names) {
  if (dataset$format$type != "parquet") {
    factory <- arrow::FileSystemDatasetFactory$create(
      dataset$filesystem,
      NULL,
      path,
      dataset$format
    )
    present <- intersect(names, names(factory$Inspect()))
    return(
      arrow::Scanner$create(
        factory$Finish(dataset$schema),
        present
      )$ToRecordBatchReader()$read_next_batch
    )
  }
  layout <- with_parquet(dataset, path, function(reader) {
    list(schema = reader$GetSchema(), groups = reader$num_row_groups)
  })
  # Parquet numbers the leaves of nested columns, not the columns.
  nested <- any(vapply(layout$schema$fields, function(field) field$type$num_fields > 0L, TRUE))
  positions <- if (!nested) which(names(layout$schema) %in% names) - 1L
  group <- -1L
  function() {
    group <<- group + 1L
    if (group < layout$groups) {
      with_parquet(dataset, path, function(reader) reader$ReadRowGroup(group, positions))
    }
  }
}

# A reader that stayed open would keep every row group that it has read.
with_parquet <- function(dataset, path, use) {
  local <- inherits(dataset$filesystem, "LocalFileSystem")
  file <- if (local) arrow::mmap_open(path) else dataset$filesystem$OpenInputFile(path)
  on.exit(file$close())
  use(arrow::ParquetFileReader$create(file))
}

# R cannot see Arrow's memory, and would not collect the pieces in time by itself.
as_frames <- function(pieces) {
  pool <- arrow::default_memory_pool()
  held <- pool$bytes_allocated
  function() {
    if (pool$bytes_allocated > held + 2^25) {
      gc(full = FALSE)
    }
    if (pool$bytes_allocated > held + 2^28) {
      gc()
      held <<- pool$bytes_allocated
    }
    piece <- pieces()
    if (!is.null(piece)) as.data.frame(piece)
  }
}
