# Runs each script named on the command line, does what SCRIPT.ask.json asks of its fit, and writes to SCRIPT.json.
# A script gets the global environment to itself, as under Rscript.
local({
  go_on <- function(scope, ask) {
    fit <- scope$fit
    given <- if (is.null(scope$clean)) {
      frame <- read.csv(ask$path, sep = ask$delimiter, check.names = FALSE, encoding = "UTF-8")
      Encoding(names(frame)) <- "unknown"
      frame
    } else scope$cells
    predict_rows <- function(rows, prepare = identity) {
      if (length(rows) == 0 || is.null(rows[[1]])) return(I(numeric()))
      frame <- given[rows + 1, !names(given) %in% ask$withheld, drop = FALSE]
      scope$new_rows <- if (isS4(fit) && !is.null(scope$clean)) scope$clean(frame) else prepare(frame)
      if (inherits(fit, "clm")) return(I(c(t(eval(quote(predict(fit, new_rows, type = "prob")), scope)$fit))))
      if (inherits(fit, "coxph")) {
        scope$new_rows <- given[rows + 1, ]
        scope$new_rows[[all.vars(formula(fit))[1]]] <- ask$horizon
        return(I(eval(quote(predict(fit, new_rows, type = "survival")), scope)))
      }
      if (is.null(ask$classes)) return(I(as.numeric(eval(quote(predict(fit, new_rows, type = "response")), scope))))
      chances <- eval(quote(predict(fit, new_rows, type = "probs")), scope)
      # multinom() gives one column for two classes, and puts its reference class first.
      if (length(chances) == length(rows)) chances <- cbind(1 - chances, chances)
      I(c(t(matrix(chances, length(rows))[, match(ask$classes, union(ask$reference, ask$classes)), drop = FALSE])))
    }
    answers <- list(predictions = predict_rows(ask$rows), firstPrediction = predict_rows(ask$rows[1]))
    if (!is.null(scope$clean)) {
      answers <- c(answers, tryCatch(
        list(cleanPredictions = predict_rows(ask$rows, scope$clean)),
        error = function(condition) list(cleanFailure = conditionMessage(condition))
      ))
    }
    if (inherits(fit, "lm") && !inherits(fit, "glm")) answers$rSquared <- suppressWarnings(summary(fit)$r.squared)
    if (inherits(fit, "fixest") && fit$method == "feols") answers$rSquared <- unname(fixest::r2(fit, "r2"))
    if (!is.null(ask$evaluate)) answers$evaluated <- I(as.numeric(eval(str2lang(ask$evaluate), scope)))
    answers
  }

  for (path in commandArgs(trailingOnly = TRUE)) {
    scope <- globalenv()
    rm(list = ls(scope, all.names = TRUE), envir = scope)
    for (package in intersect(c("package:splines", "package:fixest", "package:survival"), search())) detach(package, character.only = TRUE)
    result <- list(warnings = list())
    output <- paste0(path, ".out")
    sink(output)
    tryCatch(
      withCallingHandlers(
        {
          source(path)
          answers <- go_on(scope, jsonlite::fromJSON(paste0(path, ".ask.json")))
          result <- c(result, answers)
        },
        warning = function(condition) {
          result$warnings <<- c(result$warnings, conditionMessage(condition))
          invokeRestart("muffleWarning")
        }
      ),
      error = function(condition) result$failure <<- conditionMessage(condition)
    )
    sink()
    result$printed <- rawToChar(readBin(output, "raw", file.size(output)))
    Encoding(result$printed) <- "UTF-8"
    if (!is.null(scope$standard_errors)) result$standardErrors <- I(unname(scope$standard_errors))
    json <- jsonlite::toJSON(result, auto_unbox = TRUE, digits = NA, na = "null")
    writeLines(json, paste0(path, ".json"), useBytes = TRUE)
  }
})
