# Fits each job with clm, coxph, lmer, glmer or lm with Newey-West errors, and prints the results as JSON.
library(survival)

# Type II tests: each term against the model without it, both without the terms that contain it.
likelihoodRatios <- function(job, logLikelihoodOf) {
  whole <- as.formula(job$formula)
  labels <- attr(terms(whole), "term.labels")
  among <- function(kept) logLikelihoodOf(reformulate(c("1", kept), whole[[2]]))
  sapply(labels[!startsWith(labels, "strata")], function(own) {
    kept <- labels[labels == own | !sapply(strsplit(labels, ":"), function(parts) own %in% parts)]
    2 * (among(kept) - among(setdiff(kept, own)))
  })
}

fitters <- list(
  ordinal = function(job, data) {
    data$answer <- factor(data$answer)
    control <- list(gradTol = 1e-10, relTol = 1e-12)
    fit <- ordinal::clm(as.formula(job$formula), data = data, weights = w, link = job$link, control = control)
    list(table = coef(summary(fit))[names(fit$beta), , drop = FALSE], logLikelihood = fit$logLik, others = fit$alpha,
      ratios = likelihoodRatios(job, function(formula) ordinal::clm(formula, data = data, weights = w, link = job$link, control = control)$logLik))
  },
  cox = function(job, data) {
    control <- coxph.control(eps = 1e-12, toler.chol = 1e-14, iter.max = 100)
    fit <- coxph(as.formula(job$formula), data, weights = w, robust = FALSE, control = control)
    list(table = coef(summary(fit))[, c(1, 3), drop = FALSE], logLikelihood = fit$loglik[2], others = fit$concordance["concordance"],
      ratios = likelihoodRatios(job, function(formula) tail(coxph(formula, data, weights = w, robust = FALSE, control = control)$loglik, 1)))
  },
  mixed = function(job, data) {
    options <- list(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
    fit <- if (job$family == "gaussian") {
      lmerTest::lmer(as.formula(job$formula), data, weights = w, control = do.call(lme4::lmerControl, options))
    } else {
      lme4::glmer(as.formula(job$formula), data, job$family, control = do.call(lme4::glmerControl, c(options, tolPwrss = 1e-13)))
    }
    table <- coef(summary(fit))
    variances <- as.data.frame(lme4::VarCorr(fit))
    list(table = table, logLikelihood = as.numeric(logLik(fit)), others = sort(variances$sdcor[is.na(variances$var2)]),
      df = if (job$family == "gaussian" && !lme4::isSingular(fit)) table[, "df"])
  },
  series = function(job, data) {
    fit <- glm(as.formula(job$formula), job$family, data, control = list(epsilon = 1e-14))
    covariance <- sandwich::NeweyWest(fit, lag = job$lags, order.by = data$time, prewhite = FALSE, adjust = TRUE)
    list(table = cbind(coef(fit), sqrt(diag(covariance))))
  }
)

answer <- function(job) {
  data <- as.data.frame(lapply(job$data, unlist), stringsAsFactors = TRUE)
  if (!job$isWeighted) data$w <- 1
  found <- fitters[[job$kind]](job, data)
  listed <- function(values) I(as.numeric(values))
  list(estimates = listed(found$table[, 1]), errors = listed(found$table[, 2]), logLikelihood = listed(found$logLikelihood),
    others = listed(found$others), df = listed(found$df), ratios = listed(found$ratios))
}

jobs <- jsonlite::read_json(commandArgs(TRUE)[1])
cat(jsonlite::toJSON(suppressMessages(suppressWarnings(lapply(jobs, answer))), digits = NA))
