//! Every contest under criterion, for following one figure through a change.

mod support;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

fn contests(criterion: &mut Criterion) {
    for (name, contests) in support::GROUPS {
        let mut group = criterion.benchmark_group(*name);
        for contest in contests() {
            for entrant in &contest.entrants {
                group.throughput(Throughput::Bytes(entrant.bytes as u64));
                group.bench_function(BenchmarkId::new(entrant.name, &contest.input), |bencher| {
                    bencher.iter_custom(&entrant.time)
                });
            }
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(std::time::Duration::from_millis(300)).measurement_time(std::time::Duration::from_secs(1));
    targets = contests
}
criterion_main!(benches);
