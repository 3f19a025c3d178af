# Containers of omics data. Each keeps its features in rows.

container_table <- function(values, names, assay, arg) {
  table <- as_storage(values, arg)
  table[c("row_names", "names")] <- list(names[[1L]], names[[2L]])
  table$assay <- assay
  table$defaults <- list(observations = "columns")
  table
}

# `default` is NULL if the container has no normalised values, which `remedy` makes.
choose_assay <- function(assay, have, default, arg, remedy) {
  if (!is.null(assay)) {
    if (!rlang::is_string(assay) || !assay %in% have) {
      expected <- paste0("one of the names that `", arg, "` has (", list_some(have), ")")
      fail_argument(assay, "assay", expected)
    }
    return(assay)
  }
  if (!isTRUE(default %in% have)) {
    fail(
      "value",
      "{.arg {arg}} has no log-normalised values.",
      i = "Make them with {.fn {remedy}}.",
      i = if (length(have) > 0L) "Or choose with {.arg assay} among {quoted(have)}."
    )
  }
  default
}

#' @export
as_storage.SummarizedExperiment <- function(x, arg, assay = NULL, ...) {
  count <- length(SummarizedExperiment::assays(x, withDimnames = FALSE))
  # Assays without names go by their numbers.
  have <- SummarizedExperiment::assayNames(x) %||% character(count)
  have[!nzchar(have)] <- which(!nzchar(have))
  if (is_number(assay) && assay %in% seq_len(count)) {
    assay <- have[assay]
  }
  default <- if (inherits(x, "DESeqTransform")) have[1L] else "logcounts"
  remedy <- if (inherits(x, "DESeqDataSet")) "DESeq2::vst" else "scuttle::logNormCounts"
  assay <- choose_assay(assay, have, default, arg, remedy)
  # Naming the matrix would copy it.
  values <- SummarizedExperiment::assay(x, match(assay, have), withDimnames = FALSE)
  container_table(values, dimnames(x), assay, arg)
}

#' @export
as_storage.ExpressionSet <- function(x, arg, assay = NULL, ...) {
  assay <- choose_assay(assay %||% "exprs", Biobase::assayDataElementNames(x), NULL, arg)
  values <- Biobase::assayDataElement(x, assay)
  container_table(values, dimnames(values), assay, arg)
}

# `assay` names an assay, a layer of the default assay, or both in that order.
#' @export
as_storage.Seurat <- function(x, arg, assay = NULL, ...) {
  assays <- SeuratObject::Assays(x)
  name <- SeuratObject::DefaultAssay(x)
  layer <- assay
  if (is.character(assay) && (length(assay) == 2L || isTRUE(assay %in% assays))) {
    name <- choose_assay(assay[1L], assays, NULL, arg)
    layer <- if (length(assay) == 2L) assay[2L]
  }
  table <- as_storage(x[[name]], arg, assay = layer, others = assays)
  table$assay <- c(name, table$assay)
  table
}

#' @export
as_storage.Assay <- function(x, arg, assay = NULL, ..., others = NULL) {
  layers <- c("counts", "data", "scale.data")
  values <- lapply(stats::setNames(nm = layers), function(layer) methods::slot(x, layer))
  have <- layers[vapply(values, nrow, 1L) > 0L]
  # Until they are normalised, `data` are the counts.
  default <- if (!identical(values$counts, values$data)) "data"
  layer <- choose_assay(assay, c(have, others), default, arg, "Seurat::NormalizeData")
  values <- values[[choose_assay(layer, have, NULL, arg)]]
  container_table(values, dimnames(values), layer, arg)
}

#' @export
as_storage.StdAssay <- function(x, arg, assay = NULL, ..., others = NULL) {
  # Version 4 of SeuratObject has neither this class nor these functions.
  seurat <- function(name, ...) getExportedValue("SeuratObject", name)(x, ...)
  have <- seurat("Layers")
  is_split <- any(startsWith(have, "data."))
  remedy <- if (is_split) "SeuratObject::JoinLayers" else "Seurat::NormalizeData"
  layer <- choose_assay(assay, c(have, others), "data", arg, remedy)
  values <- seurat("LayerData", layer = choose_assay(layer, have, NULL, arg))
  container_table(values, dimnames(values), layer, arg)
}

#' @export
as_storage.DataFrame <- function(x, arg, ...) as_storage(plain_frame(x), arg)

# S4Vectors' DataFrame as a data frame. Anything else stays as it is.
plain_frame <- function(x) {
  if (!isS4(x) || !inherits(x, "DataFrame")) x else S4Vectors::as.data.frame(x, optional = TRUE)
}
