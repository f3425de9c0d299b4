"""The longest tests run only with `--long`, so that CI stays within its time."""

import pytest

LONG = (
    "test_fault_run.py::test_every_guarantee_survives_one_fault_of_each_kind",
    "test_cursors.py::test_the_feed_equals_what_happened_under_concurrent_writers_and_kills",
    "test_prompts_only_grow.py::test_any_loop[bedrock]",
    "test_histories_agree.py::test_any_application[shared]",
    "test_histories_agree.py::test_any_application[tracked]",
    "test_lifecycle_model.py::test_nothing_is_shared_lost_or_doubled_and_nothing_erased_returns[2]",
    "test_facts_only_add.py::test_no_reply_takes_a_statement_out_of_a_prompt_or_changes_how_turns_rank[0-home]",
    "test_deletions_agree.py::test_held_queued_and_restored_turns_are_erased_alike[filter",
    "test_deletions_agree.py::test_held_queued_and_restored_turns_are_erased_alike[all",
    "test_deletions_agree.py::test_held_queued_and_restored_turns_are_erased_alike[contains",
    "test_lifecycle_model.py::test_nothing_is_shared_lost_or_doubled_and_nothing_erased_returns[1]",
    "test_whatever_add_accepts.py::test_outlandish_turns_are_refused_or_work_everywhere",
    "test_whatever_add_accepts.py::test_turns_at_the_limits_are_accepted_and_work_everywhere",
    "test_serve.py::test_data_outlives_crashes_and_restarts",
    "test_demo.py::test_the_demo_is_ready_for_every_view_and_a_second_load_changes_nothing",
    "test_gateway.py::test_a_model_file_that_fails_its_checksum_is_never_used",
    "benchmarks/test_facts.py::test_the_evaluation_tells_a_right_model_from_a_wrong_one",
    "db/test_lookups.py::",
    "test_round_trips.py::test_a_turn_with_shared_memory_takes_four_round_trips[summarised]",
    "test_extraction.py::test_a_large_event_is_read_whole_in_prompts_of_bounded_size",
    "test_export_restore.py::test_every_page_of_the_largest_turns_fits_one_restore_however_it_is_encoded",
    "test_adapters_alike.py::test_through_edit_regenerate_branch_redaction_and_a_failed_call[AsyncClient",
)


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the long tests in place of the others")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """A test that is named by its file or its id always runs."""
    if config.args_source is config.ArgsSource.TESTPATHS:
        wanted = [any(name in item.nodeid for name in LONG) == config.getoption("long") for item in items]
        config.hook.pytest_deselected(items=[item for item, keep in zip(items, wanted, strict=True) if not keep])
        items[:] = [item for item, keep in zip(items, wanted, strict=True) if keep]
