note: Counts pool inside a subset, then harmonic mean across subsets.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
    a.wav,20,21
    a.wav,30,31
    a2.wav,10,11
    b.wav,10,11
    b.wav,40,41
    b.wav,50,51
    c.wav,10,11
    c.wav,20,21
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
  reference/A/a2.csv: |
    Audiofilename,Starttime,Endtime,Q
    a2.wav,1,1.5,POS
    a2.wav,2,2.5,POS
    a2.wav,3,3.5,POS
    a2.wav,4,4.5,POS
    a2.wav,5,5.5,POS
    a2.wav,10,11,POS
    a2.wav,20,21,POS
    a2.wav,30,31,POS
  reference/B/b.csv: |
    Audiofilename,Starttime,Endtime,Q
    b.wav,1,1.5,POS
    b.wav,2,2.5,POS
    b.wav,3,3.5,POS
    b.wav,4,4.5,POS
    b.wav,5,5.5,POS
    b.wav,10,11,POS
    b.wav,20,21,POS
    b.wav,30,31,POS
  reference/C/c.csv: |
    Audiofilename,Starttime,Endtime,Q
    c.wav,1,1.5,POS
    c.wav,2,2.5,POS
    c.wav,3,3.5,POS
    c.wav,4,4.5,POS
    c.wav,5,5.5,POS
    c.wav,10,11,POS
    c.wav,20,21,POS
    c.wav,30,31,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 3, FP: 0, FN: 0, precision: 1.0, recall: 1.0, f-measure: 1.0}
    a2.wav: {TP: 1, FP: 0, FN: 2, precision: 1.0, recall: 0.3333333333333333, f-measure: 0.5}
    b.wav: {TP: 1, FP: 2, FN: 2, precision: 0.3333333333333333, recall: 0.3333333333333333, f-measure: 0.3333333333333333}
    c.wav: {TP: 2, FP: 0, FN: 1, precision: 1.0, recall: 0.6666666666666666, f-measure: 0.8}
  per_subset:
    A: {TP: 4, FP: 0, FN: 2, precision: 1.0, recall: 0.6666666666666666, f-measure: 0.8}
    B: {TP: 1, FP: 2, FN: 2, precision: 0.3333333333333333, recall: 0.3333333333333333, f-measure: 0.3333333333333333}
    C: {TP: 2, FP: 0, FN: 1, precision: 1.0, recall: 0.6666666666666666, f-measure: 0.8}
  overall: {precision: 0.6, recall: 0.5, fmeasure (percentage): 54.545}
