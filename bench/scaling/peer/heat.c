/* The stencil as one writes it by hand: bands of rows, huge pages, and halos that travel while the interior is computed. */
#define _GNU_SOURCE
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { huge_page = 2 << 20 };

static double *grid(size_t bytes) {
	bytes += huge_page - bytes % huge_page;
	double *memory = aligned_alloc(huge_page, bytes);
	madvise(memory, bytes, MADV_HUGEPAGE);
	return memory;
}

static void relax(double *restrict v, const double *restrict u, long n, long from, long to) {
	for (long i = from; i < to; i++)
		for (long j = 1; j < n - 1; j++)
			v[i * n + j] = (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]) * 0.25;
}

int main(int argc, char **argv) {
	MPI_Init(&argc, &argv);
	int rank, ranks;
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	const long n = atol(argv[1]), steps = atol(argv[2]), first = n * rank / ranks, rows = n * (rank + 1) / ranks - first;
	const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
	/* The second grid is set off from the first, so that the two do not compete for the sets of the cache. */
	const long offset = 112;
	double *u = grid((rows + 2) * n * sizeof *u), *v = grid(((rows + 2) * n + offset) * sizeof *v) + offset, best = 1e9;
	uint64_t total = 0;
	for (int round = 0; round < ROUNDS; round++) {
		MPI_Barrier(MPI_COMM_WORLD);
		const double start = MPI_Wtime();
		memset(v, 0, (rows + 2) * n * sizeof *v);
		for (long i = 1; i <= rows; i++)
			for (long j = 0; j < n; j++) u[i * n + j] = (double)(((first + i - 1) * 7 + j * 13) & 1023);
		for (long step = 0; step < steps; step++) {
			MPI_Request requests[4];
			MPI_Status statuses[4];
			MPI_Irecv(u, n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
			MPI_Irecv(u + (rows + 1) * n, n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
			MPI_Isend(u + n, n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
			MPI_Isend(u + rows * n, n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
			relax(v, u, n, 2, rows);
			MPI_Waitall(4, requests, statuses);
			if (rank > 0) relax(v, u, n, 1, 2);
			if (rank < ranks - 1) relax(v, u, n, rows, rows + 1);
			double *swapped = u;
			u = v;
			v = swapped;
		}
		uint64_t sum = 0;
		for (long at = n; at < (rows + 1) * n; at++) {
			uint64_t bits;
			memcpy(&bits, &u[at], sizeof bits);
			sum += bits;
		}
		MPI_Allreduce(&sum, &total, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
		const double seconds = MPI_Wtime() - start;
		if (seconds < best) best = seconds;
	}
	printf("%g %llu 0\n", best, (unsigned long long)total);
	MPI_Finalize();
	return 0;
}
