# Runs each script named on the command line, and writes what it did to SCRIPT.json.
for (path in commandArgs(trailingOnly = TRUE)) {
  scope <- new.env(parent = parent.env(globalenv()))
  result <- list(warnings = list())
  output <- paste0(path, ".out")
  sink(output)
  tryCatch(
    withCallingHandlers(source(path, local = scope), warning = function(condition) {
      result$warnings <<- c(result$warnings, conditionMessage(condition))
      invokeRestart("muffleWarning")
    }),
    error = function(condition) result$failure <<- conditionMessage(condition)
  )
  sink()
  result$printed <- rawToChar(readBin(output, "raw", file.size(output)))
  Encoding(result$printed) <- "UTF-8"
  if (!is.null(scope$standard_errors)) result$standardErrors <- I(unname(scope$standard_errors))
  json <- jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA)
  writeLines(json, paste0(path, ".json"), useBytes = TRUE)
}
