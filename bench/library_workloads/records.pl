# Builds records, indexes them by word, and sorts the index.
use strict;
use warnings;

my $total = 0;
for my $round (1 .. 3) {
    my @records = map { { id => $_, text => join(' ', ($_ * 7919 % 100003) x (1 + $_ % 7)) } } 1 .. 60000;
    my %index;
    for my $record (@records) {
        push @{ $index{$_} }, $record->{id} for split / /, $record->{text};
    }
    $total += length join ',', map { "$_=@{ $index{$_} }" } sort keys %index;
}
print "$total\n";
