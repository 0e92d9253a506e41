"""What bench/run, bench/report and bench/check_errors share. It needs only the standard library."""
