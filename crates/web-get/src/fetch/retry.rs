//! Retry policy: computes the delay before the next attempt, without sleeping or reading the clock.

use std::time::{Duration, SystemTime};

use ureq::http::StatusCode;

const MAX_RETRIES: u32 = 3;
const INITIAL_DELAY: Duration = Duration::from_millis(250);

/// Returns the delay before the next attempt, or `None` if the response is final.
pub fn compute_delay(
    status: StatusCode,
    retry_after: Option<&str>,
    retry_count: u32,
    now: SystemTime,
) -> Option<Duration> {
    if retry_count >= MAX_RETRIES || !matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE)
    {
        return None;
    }
    let requested_delay = retry_after.and_then(|value| match value.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default()),
    });
    Some(requested_delay.unwrap_or(INITIAL_DELAY * 2u32.pow(retry_count)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uses_retry_after_or_exponential_backoff() {
        let now = httpdate::parse_http_date("Sun, 06 Nov 1994 08:49:30 GMT").unwrap();
        let millis = |header, retry_count| {
            compute_delay(StatusCode::TOO_MANY_REQUESTS, header, retry_count, now).map(|d| d.as_millis())
        };
        assert_eq!(millis(Some("2"), 0), Some(2000));
        assert_eq!(millis(Some("Sun, 06 Nov 1994 08:49:37 GMT"), 0), Some(7000));
        assert_eq!(millis(Some("Sun, 06 Nov 1994 08:00:00 GMT"), 0), Some(0));
        assert_eq!(millis(Some("soon"), 0), Some(250));
        assert_eq!(millis(None, 2), Some(1000));
        assert_eq!(millis(Some("1"), 3), None);
        assert_eq!(compute_delay(StatusCode::INTERNAL_SERVER_ERROR, Some("1"), 0, now), None);
    }
}
