from benchmarks import faults


def test_nothing_acknowledged_is_lost_when_each_part_is_killed_under_load(needs):
    needs("redis-server")
    report = faults.run(kills=6, seed=1, embedded=False)
    assert report.losses == []
    assert len(report.kills) == 6
    assert report.acknowledged.corrections
    assert report.counts["facts learned"] > 0
